# The type of each official face, by country. A face is known by the code in its file's name.
# They are model-labelled. Those that are missing here show road markings, or two signs at once.
DE:
  complementary--bicycles: 1010-52 1010-65 1010-69
  complementary--bike-route: 1000-32 1000-33
  complementary--buses: "1010-57"
  complementary--distance: 1004-30-100 1004-31-2
  complementary--distance/extent: 1001-30-800 1001-31-3
  complementary--electric-vehicles: "1010-66"
  complementary--equestrians: "1010-54"
  complementary--except-bicycles: 1022-10 1022-13 1020-12
  complementary--except-buses: "1024-14"
  complementary--except-motorcycles: 1022-12 1022-11
  complementary--except-tractors: "1024-17"
  complementary--except-trams: "1024-16"
  complementary--except-trucks: "1024-12"
  complementary--except-vehicles: "1024-10"
  complementary--motorcycles: 1010-62 1010-63
  complementary--obstacle-delineator: "626-20"
  complementary--one-direction-right: "1000-20"
  complementary--pedestrians: "1010-53"
  complementary--pedestrians-right: "1000-22"
  complementary--roundabout-go-right: "1000-23"
  complementary--roundabout-go-straight: "1000-34"
  complementary--texts: >-
    1001-32-500 1001-33-2 1001-34-800 1001-35-24 1012-31 1012-32 1020-30 1020-31 1020-32 1026-30
    1026-32 1026-33 1026-35 1026-36 1026-37 1026-38 1026-39 1042-30 1042-38 1042-51
    Eingeschr-nkter-Winterdienst Kein-Winterdienst
  complementary--time-restrictions: >-
    1040-30-16-00-18-00 1040-31-08-00-11-00-16-00-18-00 1042-31-Mo-Sa-18-00-19-00
    1042-32-PH-off-Mo-Sa-8-30-11-30-16-00-18-00 1042-33-Mo-Fr-16-00-18-00
    1042-34-Tu-Th-Fr-16-00-18-00 1042-35-Su-PH-6-00-22-00
  complementary--tractors: "1010-61"
  complementary--trailers: 1010-12 1048-11
  complementary--trams: "1010-56"
  complementary--trucks: 442-50 1010-51
  complementary--trucks-buses-trailers: "1049-13"
  complementary--turn-left: "1000-11"
  complementary--turn-right: "1000-21"
  complementary--two-way-traffic: 1000-31 1000-30
  complementary--unknown: 1010-68 1020-13 1022-16 721
  complementary--vehicles: 1010-50 1010-58
  complementary--weight-limit: 1053-33 1053-37 1060-33
  complementary--when-wet: "1053-35"
  information--bike-route: "350-1"
  information--bus-stop: "224"
  information--dead-end: "357"
  information--dead-end-except-bicycles: "357-52"
  information--dead-end-except-bicycles-and-pedestrians: "357-50"
  information--dead-end-except-pedestrians: "357-51"
  information--detour-route: 460-10 460-11 460-12 460-20 460-21 460-22 460-30 460-50
  information--end-of-limited-access-road: "331-2"
  information--end-of-living-street: "325-2"
  information--end-of-minimum-speed: >-
    279-30 279-10 279-40 279-50 279-60 279-70 279-80 279-90 279-100 279-110 279-120 279-130
  information--end-of-motorway: "330-2"
  information--general-directions: 385 386-3 438 439 449
  information--lane-control-multiple-lanes: "525-31"
  information--limited-access-road: "331-1"
  information--living-street: "325-1"
  information--minimum-speed-100: "275-100"
  information--minimum-speed-20: "275-20"
  information--minimum-speed-30: "275-30"
  information--minimum-speed-40: "275-40"
  information--minimum-speed-50: "275-50"
  information--minimum-speed-60: "275-60"
  information--minimum-speed-70: "275-70"
  information--minimum-speed-80: "275-80"
  information--minimum-speed-90: "275-90"
  information--motorway: "330-1"
  information--park-and-ride: 316 316-50
  information--parking: 314 314-10 314-20 314-30 314-50
  information--parking/on-the-pavement: 315-50 315-57 315-65 315-75
  information--pedestrians-crossing: 350-10 350-20
  information--stairs: 365-63 365-64
  information--water-protection-zone: "354"
  regulatory--bicycle-street: 244-1 244-3
  regulatory--bicycles-only: "237"
  regulatory--buses-only: "245"
  regulatory--dual-path-bicycles-and-pedestrians: "241-30"
  regulatory--dual-path-pedestrians-and-bicycles: "241-31"
  regulatory--end-of-bicycle-street: 244-2 244-4
  regulatory--end-of-maximum-speed-limit-100: "278-100"
  regulatory--end-of-maximum-speed-limit-110: "278-110"
  regulatory--end-of-maximum-speed-limit-120: "278-120"
  regulatory--end-of-maximum-speed-limit-130: "278-130"
  regulatory--end-of-maximum-speed-limit-20: "278-20"
  regulatory--end-of-maximum-speed-limit-30: "278-30"
  regulatory--end-of-maximum-speed-limit-40: "278-40"
  regulatory--end-of-maximum-speed-limit-50: "278-50"
  regulatory--end-of-maximum-speed-limit-60: "278-60"
  regulatory--end-of-maximum-speed-limit-70: "278-70"
  regulatory--end-of-maximum-speed-limit-80: "278-80"
  regulatory--end-of-maximum-speed-limit-90: "278-90"
  regulatory--end-of-parking-zone: "314-2"
  regulatory--end-of-pedestrians-only: "242-2"
  regulatory--end-of-priority-road: "307"
  regulatory--end-of-speed-limit-zone: 274-2 274-2-20
  regulatory--equestrians-only: "238"
  regulatory--height-limit: "265-3-8"
  regulatory--keep-right: "222"
  regulatory--length-limit: "266-10"
  regulatory--maximum-speed-limit-10: "274-10"
  regulatory--maximum-speed-limit-100: "274-100"
  regulatory--maximum-speed-limit-110: "274-110"
  regulatory--maximum-speed-limit-120: "274-120"
  regulatory--maximum-speed-limit-130: "274-130"
  regulatory--maximum-speed-limit-20: "274-20"
  regulatory--maximum-speed-limit-30: "274-30"
  regulatory--maximum-speed-limit-40: "274-40"
  regulatory--maximum-speed-limit-5: "274-5"
  regulatory--maximum-speed-limit-50: "274-50"
  regulatory--maximum-speed-limit-60: "274-60"
  regulatory--maximum-speed-limit-70: "274-70"
  regulatory--maximum-speed-limit-80: "274-80"
  regulatory--maximum-speed-limit-90: "274-90"
  regulatory--no-bicycles/plain: "254"
  regulatory--no-buses: "257-54"
  regulatory--no-entry: "267"
  regulatory--no-equestrians: "257-51"
  regulatory--no-heavy-goods-vehicles/plain: "253"
  regulatory--no-mopeds: "257-50"
  regulatory--no-motor-vehicles: "260"
  regulatory--no-motor-vehicles-except-motorcycles: "251"
  regulatory--no-motorcycles: "255"
  regulatory--no-overtaking: "276"
  regulatory--no-overtaking-by-heavy-goods-vehicles: "277"
  regulatory--no-overtaking-of-bicycles: "277-1"
  regulatory--no-parking: 286 286-10 286-11 286-20 286-21 286-30 286-31
  regulatory--no-pedestrians: "259"
  regulatory--no-stopping: 283 283-10 283-11 283-20 283-21 283-30 283-31
  regulatory--no-trailers: "257-56"
  regulatory--no-vehicles-carrying-dangerous-goods: "261"
  regulatory--no-vehicles-carrying-dangerous-water-pollutants: "269"
  regulatory--one-way-left: "220-10"
  regulatory--one-way-right: "220-20"
  regulatory--parking-zone: "314-1"
  regulatory--pedestrians-only: "239"
  regulatory--pedestrians-only/zone: "242-1"
  regulatory--priority-road: "306"
  regulatory--road-closed-to-vehicles: "250"
  regulatory--roundabout: "215"
  regulatory--shared-path-pedestrians-and-bicycles: "240"
  regulatory--snow-chains: "268"
  regulatory--speed-limit-zone: 274-1 274-1-20
  regulatory--stop: "206"
  regulatory--turn-right-on-red: "720"
  regulatory--weight-limit: "262-5-5"
  regulatory--weight-limit-per-axle: "263-8"
  regulatory--width-limit: "264-2"
  regulatory--yield: "205"
  warning--bicycles-crossing: "138-10"
  warning--children: "136-10"
  warning--crossroads: "301"
  warning--crossroads-with-priority-to-the-right: "102"
  warning--curve-left: "103-10"
  warning--curve-right: "103-20"
  warning--falling-rocks-or-debris-left: "101-25"
  warning--falling-rocks-or-debris-right: "101-15"
  warning--other-danger: "101"
  warning--railroad-crossing/crossbuck: 201-50 201-51
  warning--steep-ascent: 110-10 110-15
  warning--steep-descent: 108-10 108-15
  warning--wild-animals: "142-10"
AT:
  complementary--disabled-persons: 54h
  complementary--distance: 54a-100
  complementary--distance/extent: 54b-3000
  complementary--electric-vehicles: 54m
  complementary--except-tractors: 54i
  complementary--pass-left: 54l
  complementary--priority-route-at-intersection: 54e 54d
  complementary--railroad-countdown: 50-6c-1l 50-6c-1r 50-6c-2l 50-6c-2r 50-6c-3l 50-6c-3r
  complementary--texts: 54c-100
  complementary--this-lane: 54k
  complementary--tow-away-zone: 54j
  complementary--when-rainy: 54g
  complementary--when-snowy: 54f
  information--bicycles-crossing: 53-2b
  information--built-up-area: 53-17a
  information--children: 53-26a
  information--church: 3a
  information--dead-end: "53-11"
  information--end-of-limited-access-road: 8d
  information--end-of-minimum-speed: 52-19a-30
  information--end-of-motorway: 8b
  information--general-directions: 53-13b
  information--limited-access-road: 8c
  information--living-street: 53-9c 53-9e-20
  information--minimum-speed-30: "52-19-30"
  information--motorway: 8a
  information--parking: 53-1a 1b
  information--pedestrians-crossing: 53-2a
  information--route-number: "53-18"
  information--safety-zone: 1c
  information--stairs: "52-18"
  information--traffic-radio: 4a
  information--trail-crossing: 53-2c
  information--tunnel: 9g
  information--unknown: WVO-F-1 WVO-F-4-1
  regulatory--bicycle-street: "53-26"
  regulatory--bicycles-only: 52-16 53-27
  regulatory--buses-only: 53-24 53-25
  regulatory--dual-path-bicycles-and-pedestrians: 52-17a-b 53-28b
  regulatory--end-of-bicycles-only: 52-16a
  regulatory--end-of-dual-path-bicycles-and-pedestrians: 52-17a-d
  regulatory--end-of-maximum-speed-limit-30: 52-10b-30
  regulatory--end-of-no-overtaking: 52-4b
  regulatory--end-of-no-overtaking-by-heavy-goods-vehicles: 52-4d
  regulatory--end-of-no-parking: 52-13e
  regulatory--end-of-pedestrians-only: 52-17c
  regulatory--end-of-priority-road: 52-25b
  regulatory--end-of-prohibition: "52-11"
  regulatory--end-of-shared-path-pedestrians-and-bicycles: 52-17a-c
  regulatory--end-of-snow-chains: 52-22a
  regulatory--end-of-speed-limit-zone: 52-11b
  regulatory--equestrians-only: 52-17b
  regulatory--give-way-to-oncoming-traffic: "52-5"
  regulatory--height-limit: 52-9b-2-9
  regulatory--length-limit: 52-7a-3-10 52-6d-3-10 52-7f-3-10
  regulatory--maximum-speed-limit-30: 52-10a-30
  regulatory--no-bicycles/plain: 52-8c
  regulatory--no-buses: 52-7f-1 52-7f-2-7-5
  regulatory--no-carts: 52-7c
  regulatory--no-entry: "52-2"
  regulatory--no-equestrians: 52-14a
  regulatory--no-goods-vehicle-trailers: 52-7b
  regulatory--no-heavy-goods-vehicles/plain: 52-7a-1 52-7a-2-5-5
  regulatory--no-horn: "52-14"
  regulatory--no-left-turn: 52-3a
  regulatory--no-mopeds: 52-8b
  regulatory--no-mopeds-or-bicycles: 52-8a
  regulatory--no-motor-vehicles: 52-6c
  regulatory--no-motor-vehicles-except-motorcycles: 52-6a
  regulatory--no-motorcycles: 52-6b
  regulatory--no-overtaking: 52-4a
  regulatory--no-overtaking-by-heavy-goods-vehicles: 52-4c
  regulatory--no-parking: 52-13a 52-13c-a 52-13c-b
  regulatory--no-parking/zone: 52-13d
  regulatory--no-pedestrians: 52-14b
  regulatory--no-right-turn: 52-3b
  regulatory--no-stopping: 52-13b
  regulatory--no-trailers: 52-6d-1 52-6d-2-2-4
  regulatory--no-u-turn: 52-3c
  regulatory--no-vehicles-carrying-dangerous-goods: 52-7e
  regulatory--no-vehicles-carrying-dangerous-water-pollutants: 52-7d
  regulatory--pedestrians-only: "52-17"
  regulatory--pedestrians-only/zone: 53-9a
  regulatory--priority-over-oncoming-vehicles: 53-7a
  regulatory--priority-road: 52-25a
  regulatory--road-closed-to-vehicles: "52-1"
  regulatory--shared-path-pedestrians-and-bicycles: 52-17a-a 53-28a
  regulatory--snow-chains: "52-22"
  regulatory--speed-limit-zone: 52-11a
  regulatory--stop: "52-24"
  regulatory--stop-signals: "52-12"
  regulatory--taxi-only: 6a
  regulatory--u-turn: "52-21"
  regulatory--unknown: FKV-1-9 WVO-F-4-2 15a
  regulatory--weight-limit: 52-9c-5-5
  regulatory--weight-limit-per-axle: 52-9d-2-4
  regulatory--width-limit: 52-9a-2
  regulatory--yield: "52-23"
  warning--bicycles-crossing: 50-11a
  warning--children: "50-12"
  warning--crossroads: "50-4"
  warning--crossroads-with-priority-to-the-right: "50-3"
  warning--curve-left: 50-2b
  warning--curve-right: 50-2a
  warning--dangerous-crosswinds-left: 50-10a
  warning--domestic-animals: 50-13a
  warning--double-curve-first-left: 50-2d
  warning--double-curve-first-right: 50-2c
  warning--falling-rocks-or-debris-right: 50-10b
  warning--low-flying-aircraft: 50-10c
  warning--occupied-lanes: 14a
  warning--other-danger: "50-16"
  warning--pedestrians-crossing: "50-11"
  warning--railroad-crossing-with-barriers: 50-6a
  warning--railroad-crossing-without-barriers: 50-6b
  warning--railroad-crossing/crossbuck: 6d
  warning--road-narrows: 50-8a
  warning--road-narrows-left: 50-8b
  warning--road-narrows-right: 50-8c
  warning--roadworks: "50-9"
  warning--roundabout: 50-3a
  warning--slippery-road-surface: "50-10"
  warning--steep-ascent: 50-7a-10
  warning--steep-descent: "50-7-10"
  warning--traffic-signals: "50-15"
  warning--two-way-traffic: "50-14"
  warning--uneven-road: "50-1"
  warning--wild-animals: 50-13b
BE:
  complementary--bicycles: M1 M8
  complementary--bike-route: M4 M5 M9 M10
  complementary--except-bicycles: M2 M3 M3bis M11
  complementary--lane-control: F79 F81 F83 F85
  complementary--motorcycles: M6 M7 M13 M19
  information--bicycles-crossing: F50
  information--built-up-area: F1 F1a F1b
  information--cafe: F69
  information--camp: F71
  information--dead-end: F45
  information--dead-end-except-bicycles-and-pedestrians: F45b
  information--emergency-exit: F52 F52bis
  information--emergency-facility: F55
  information--end-of-built-up-area: F3 F3a F3b
  information--end-of-limited-access-road: F11
  information--end-of-living-street: F12b
  information--end-of-motorway: F7
  information--end-of-overtaking-permitted-heavy-good-vehicles: F109
  information--end-of-road-works: F47
  information--escape-lane: F95
  information--fire-extinguisher: F56
  information--food: F67
  information--gas-station: F63
  information--general-directions: >-
    F15 F25 F27 F29 F31 F33a F33b F33c F34b1 F34b2 F34c1 F34c2 F35 F37 F39 F41 F43 F57
  information--hospital: F53
  information--lane-control-multiple-lanes: F13 F89 F91
  information--limited-access-road: F9
  information--living-street: F12a
  information--lodging: F65
  information--motorway: F5
  information--overtaking-allowed-heavy-good-vehicles: F107
  information--parking: E9a E9b E9c E9d E9g E9h E9i E9j F59 F60
  information--parking/on-the-pavement: E9e E9f
  information--pedestrians-crossing: F49
  information--road-bump: F87
  information--route-number: F23a F23b F23c F23d
  information--safety-zone: F98
  information--stairs: F51a
  information--telephone: F61 F62
  information--tourism-information: F77
  information--traffic-merges-left: F97
  information--traffic-radio: F93
  information--trailer-camping: F73
  information--tunnel: F8
  information--unknown: F14 F17 F18 F50bis
  information--youth-hostel: F75
  regulatory--bicycle-street: F111 ZF111
  regulatory--bicycles-may-pass-red: B22 B23
  regulatory--bicycles-only: D7
  regulatory--dual-path-bicycles-and-pedestrians: D9
  regulatory--dual-path-pedestrians-and-bicycles: F99b
  regulatory--end-of-bicycle-street: F113
  regulatory--end-of-low-emission-zone: F118
  regulatory--end-of-maximum-speed-limit-50: C45
  regulatory--end-of-no-overtaking: C37
  regulatory--end-of-no-overtaking-by-heavy-goods-vehicles: C41
  regulatory--end-of-pedestrians-only: F105
  regulatory--end-of-priority-road: B11
  regulatory--end-of-prohibition: C46
  regulatory--end-of-reserved-path: F101c
  regulatory--end-of-speed-limit-zone: F4b
  regulatory--equestrians-only: D13
  regulatory--give-way-to-oncoming-traffic: B19
  regulatory--go-straight: D1
  regulatory--go-straight-or-turn-right: D3
  regulatory--height-limit: C29
  regulatory--length-limit: C25
  regulatory--low-emission-zone: F117
  regulatory--maximum-speed-limit-70: C43
  regulatory--no-atvs: C6
  regulatory--no-bicycles/plain: C11
  regulatory--no-buses: C22
  regulatory--no-carts: C13
  regulatory--no-entry: C1
  regulatory--no-equestrians: C15
  regulatory--no-hand-carts: C17
  regulatory--no-heavy-goods-vehicles/plain: C23
  regulatory--no-left-turn: C31
  regulatory--no-mopeds: C9
  regulatory--no-mopeds-or-bicycles: C11-C9
  regulatory--no-motor-vehicles: C5-C7 C5-C7-C9
  regulatory--no-motor-vehicles-except-motorcycles: C5
  regulatory--no-motorcycles: C7
  regulatory--no-overtaking: C35
  regulatory--no-overtaking-by-heavy-goods-vehicles: C39
  regulatory--no-parking: E1 E5 E7 E11
  regulatory--no-pedestrians: C19
  regulatory--no-stopping: E3
  regulatory--no-u-turn: C33
  regulatory--no-vehicles-carrying-dangerous-goods: C24a
  regulatory--no-vehicles-carrying-dangerous-water-pollutants: C24c
  regulatory--no-vehicles-carrying-explosives: C24b
  regulatory--one-way-straight: F19
  regulatory--pass-on-either-side: F21
  regulatory--pedestrians-only: D11
  regulatory--pedestrians-only/zone: F103
  regulatory--priority-over-oncoming-vehicles: B21
  regulatory--priority-road: B9
  regulatory--reserved-path: F99a F99c
  regulatory--road-closed-to-vehicles: C3
  regulatory--roundabout: D5
  regulatory--shared-path-pedestrians-and-bicycles: D10
  regulatory--speed-limit-zone: F4a
  regulatory--stop: B5
  regulatory--stop-signals: C47
  regulatory--unknown: C48 C49 D4
  regulatory--weight-limit: C21
  regulatory--width-limit: C27
  regulatory--yield: B1
  warning--bicycles-crossing: A25
  warning--children: A23
  warning--crossroads: B15
  warning--crossroads-with-priority-to-the-right: B17
  warning--curve-left: A1a
  warning--curve-right: A1b
  warning--dangerous-crosswinds-left: A37
  warning--domestic-animals: A29
  warning--double-curve-first-left: A1c
  warning--double-curve-first-right: A1d
  warning--falling-rocks-or-debris-right: A19
  warning--loose-road-surface: A17
  warning--low-flying-aircraft: A35
  warning--opening-or-swing-bridge: A9
  warning--other-danger: A51
  warning--pedestrians-crossing: A21
  warning--quay-or-river-bank: A11
  warning--railroad-crossing-with-barriers: A41
  warning--railroad-crossing-without-barriers: A43
  warning--road-bump: A14
  warning--road-narrows: A7a
  warning--road-narrows-left: A7b
  warning--road-narrows-right: A7c
  warning--roadworks: A31
  warning--slippery-road-surface: A15
  warning--steep-ascent: A5
  warning--steep-descent: A3
  warning--traffic-queues-likely: A50
  warning--traffic-signals: A33
  warning--trams-crossing: A49
  warning--two-way-traffic: A39
  warning--uneven-road: A13
  warning--wild-animals: A27
FR:
  complementary--bicycles: M4d1
  complementary--buses: M4b
  complementary--caravan-trailers: M4x
  complementary--carts: M4s
  complementary--dangerous-or-pollutant-good: M4k M4l M4m
  complementary--disabled-persons: M4n
  complementary--distance: M1
  complementary--distance/extent: M2
  complementary--equestrians: M4y
  complementary--motorcycles: M4c M4d2
  complementary--pass-left: M3a2
  complementary--pass-right: M3a1
  complementary--pedestrians: M4p
  complementary--texts: A4-M9z M4e M5
  complementary--this-lane: M3d
  complementary--tow-away-zone: M6a
  complementary--tractors: M4i
  complementary--trailers: M4w
  complementary--trucks: M4g
  complementary--vehicles: M4a
  information--bus-stop: C6
  information--cafe: CE18
  information--camera: SR3b
  information--camp: CE4a CE4c
  information--car-pool-lane: CE52
  information--contraflow-bicycles: C24a
  information--dead-end: C13a
  information--disabled-persons: CE14
  information--emergency-facility: CE1
  information--end-of-living-street: B53
  information--escape-lane: C26b
  information--ferry: CE10
  information--food: CE16
  information--gas-station: CE15a CE15c
  information--hiking: CE6a
  information--limited-access-road: C107
  information--living-street: B52
  information--lodging: CE17 CE5b
  information--minimum-speed-30: B25
  information--motorway: C207
  information--parking: C1b C1c
  information--pedestrians-crossing: C20a
  information--picnic-site: CE7
  information--playground: CE23
  information--recreational-vehicle-sanitary-station: CE24
  information--road-bump: C27
  information--route-number: M10a SU1 SU3
  information--safety-zone: C8
  information--telephone: CE2b CE2a
  information--toilets: CE12
  information--toll-station: C64a
  information--tourism-information: CE3a
  information--traffic-merges-left: C28
  information--trailer-camping: CE4b
  information--tunnel: C111
  information--unknown: >-
    C3 CE6b CE8 CE20a CE20b CE25 CE26 SC1a SC1b SC2 SC3 SC4 SC5 SC6 SC7 SC8 SC9 SC10 SC11 SC12 SC13
    SC14 SC15
  information--viewpoint: CE21
  information--youth-hostel: CE5a
  regulatory--bicycles-may-pass-red: M12a
  regulatory--bicycles-only: B22a C113
  regulatory--buses-only: B27a
  regulatory--end-of-maximum-speed-limit-50: B33-50
  regulatory--end-of-no-overtaking: B34
  regulatory--end-of-priority-road: AB7
  regulatory--end-of-prohibition: B31
  regulatory--end-of-reserved-path: C116
  regulatory--end-of-speed-limit-zone: B51
  regulatory--equestrians-only: B22c
  regulatory--give-way-to-oncoming-traffic: B15
  regulatory--go-straight: B21b
  regulatory--go-straight-or-turn-left: B21d2
  regulatory--go-straight-or-turn-right: B21d1
  regulatory--height-limit: B12
  regulatory--keep-left: B21a2
  regulatory--keep-right: B21a1
  regulatory--length-limit: B10a
  regulatory--maximum-speed-limit-50: B14-50
  regulatory--minimum-safe-distance: B17-70
  regulatory--no-bicycles/plain: B9b
  regulatory--no-buses: B9f
  regulatory--no-caravan-trailers: B9i
  regulatory--no-carts: B9c
  regulatory--no-entry: B1 B1j
  regulatory--no-hand-carts: B9e
  regulatory--no-heavy-goods-vehicles/plain: B8 SI1b
  regulatory--no-horn: B16
  regulatory--no-left-turn: B2a
  regulatory--no-mopeds: B9g
  regulatory--no-motor-vehicles: B7a B7b
  regulatory--no-motorcycles: B9h
  regulatory--no-overtaking: B3
  regulatory--no-overtaking-by-heavy-goods-vehicles: B3a
  regulatory--no-parking: B6a1 B6a2 B6a3
  regulatory--no-pedestrians: B9a
  regulatory--no-right-turn: B2b
  regulatory--no-stopping: B6d
  regulatory--no-tractors: B9d
  regulatory--no-u-turn: B2c
  regulatory--no-vehicles-carrying-dangerous-goods: B18c
  regulatory--no-vehicles-carrying-dangerous-water-pollutants: B18b
  regulatory--no-vehicles-carrying-explosives: B18a
  regulatory--one-way-straight: C12
  regulatory--pedestrians-only: B22b
  regulatory--pedestrians-only/zone: B54 C109
  regulatory--priority-over-oncoming-vehicles: C18
  regulatory--priority-road: AB6
  regulatory--reserved-path: C115
  regulatory--road-closed-to-vehicles: B0
  regulatory--snow-chains: B26
  regulatory--speed-limit-zone: B30-30
  regulatory--stop: AB4
  regulatory--stop-signals: B4 B5a B5b B5c
  regulatory--taxi-only: C5
  regulatory--trams-only: B27b
  regulatory--turn-left: B21-2
  regulatory--turn-left-ahead: B21c2
  regulatory--turn-left-or-right: B21e
  regulatory--turn-right: B21-1
  regulatory--turn-right-ahead: B21c1
  regulatory--unknown: B19-Interdit B29-Allumez
  regulatory--weight-limit: B13
  regulatory--weight-limit-per-axle: B13a
  regulatory--width-limit: B11
  regulatory--yield: AB3a
  warning--bicycles-crossing: A21
  warning--children: A13a
  warning--crossroads: AB2
  warning--crossroads-with-priority-to-the-right: AB1
  warning--curve-right: A1a
  warning--dangerous-crosswinds-right: A24
  warning--domestic-animals: A15a1
  warning--double-curve-first-right: A1c
  warning--equestrians-crossing: A15c
  warning--falling-rocks-or-debris-right: A19
  warning--low-flying-aircraft: A23
  warning--opening-or-swing-bridge: A6
  warning--other-danger: A14
  warning--pedestrians-crossing: A13b
  warning--quay-or-river-bank: A20
  warning--railroad-crossing-with-barriers: A7
  warning--railroad-crossing-without-barriers: A8
  warning--railroad-crossing/crossbuck: G1
  warning--road-narrows: A3
  warning--road-narrows-right: A3a
  warning--roundabout: AB25
  warning--steep-descent: A16
  warning--traffic-signals: A17
  warning--trams-crossing: A9b
  warning--two-way-traffic: A18
  warning--uneven-road: A2a
  warning--wild-animals: A15b
PL:
  complementary--texts: D-46
  complementary--unknown: T-16 T-16a A-T-1 A-T-2 A-T-3 A-T-4 A-T-5
  information--bicycles-crossing: D-6a
  information--built-up-area: D-42
  information--bus-stop: D-15 D-16
  information--cafe: D-27
  information--camera: D-51 D-51a
  information--camp: D-30 D-31
  information--car-wash: D-26b
  information--dead-end: D-4a
  information--dead-end-right: D-4b
  information--emergency-facility: D-22
  information--end-of-built-up-area: D-43
  information--end-of-limited-access-road: D-8
  information--end-of-living-street: D-41
  information--end-of-minimum-speed: C-15
  information--end-of-motorway: D-10
  information--end-of-tunnel: D-38
  information--food: D-28
  information--gas-station: D-23
  information--general-speed-limit-at-city-border: D-39
  information--hospital: D-21
  information--lane-control-multiple-lanes: D-13
  information--limited-access-road: D-7
  information--living-street: D-40
  information--lodging: D-29
  information--minimum-speed-30: C-14
  information--motorway: D-9
  information--parking: D-18 D-18a D-18b
  information--pedestrians-crossing: D-6
  information--picnic-site: D-32
  information--post-office: D-25
  information--safety-zone: D-50
  information--stairs: D-35 D-36
  information--telephone: D-24
  information--toilets: D-26c
  information--tourism-information: D-34
  information--traffic-merges-right: D-14
  information--traffic-radio: D-34a
  information--trail-crossing: D-6b
  information--tram-bus-stop: D-17
  information--tunnel: D-37
  information--unknown: D-21a D-23a D-26a D-26d D-35a D-36a D-48 D-49 D-T-1
  information--workshop: D-26
  information--youth-hostel: D-33
  regulatory--bicycles-only: C-13
  regulatory--bus-priority-lane: D-12 D-11
  regulatory--end-of-bicycles-only: C-13a
  regulatory--end-of-low-emission-zone: D-55
  regulatory--end-of-maximum-speed-limit-50: B-34
  regulatory--end-of-no-horn: B-30
  regulatory--end-of-no-overtaking: B-27
  regulatory--end-of-no-overtaking-by-heavy-goods-vehicles: B-28
  regulatory--end-of-no-parking: B-40
  regulatory--end-of-no-u-turn: B-24
  regulatory--end-of-parking-zone: D-45
  regulatory--end-of-pedestrians-only: C-16a
  regulatory--end-of-priority-road: D-2
  regulatory--end-of-prohibition: B-42
  regulatory--end-of-shared-path-pedestrians-and-bicycles: C-13-16a
  regulatory--end-of-snow-chains: C-19
  regulatory--end-of-speed-limit-zone: B-44
  regulatory--give-way-to-oncoming-traffic: B-31
  regulatory--go-straight: C-5
  regulatory--go-straight-or-turn-left: C-7
  regulatory--go-straight-or-turn-right: C-6
  regulatory--height-limit: B-16
  regulatory--keep-left: C-10
  regulatory--keep-right: C-9
  regulatory--length-limit: B-17
  regulatory--low-emission-zone: D-54
  regulatory--maximum-speed-limit-50: B-33
  regulatory--no-bicycles-or-hand-carts: B-9-12
  regulatory--no-bicycles-tractors-or-carts: B-6-8-9
  regulatory--no-bicycles/plain: B-9
  regulatory--no-buses: B-3a
  regulatory--no-carts: B-8
  regulatory--no-entry: B-2
  regulatory--no-goods-vehicle-trailers: B-7
  regulatory--no-hand-carts: B-12
  regulatory--no-heavy-goods-vehicles/plain: B-5
  regulatory--no-horn: B-29
  regulatory--no-left-turn: B-21
  regulatory--no-mopeds: B-10
  regulatory--no-motor-vehicles: B-3-4 B-3-4-10
  regulatory--no-motor-vehicles-except-motorcycles: B-3
  regulatory--no-motorcycles: B-4
  regulatory--no-overtaking: B-25
  regulatory--no-overtaking-by-heavy-goods-vehicles: B-26
  regulatory--no-parking: B-35 B-37
  regulatory--no-parking/zone: B-39
  regulatory--no-pedestrians: B-41
  regulatory--no-right-turn: B-22
  regulatory--no-stopping: B-36
  regulatory--no-tractors: B-6
  regulatory--no-tractors-or-carts: B-6-8
  regulatory--no-tricycles: B-11
  regulatory--no-u-turn: B-23
  regulatory--no-vehicles-carrying-dangerous-goods: B-13a
  regulatory--no-vehicles-carrying-dangerous-water-pollutants: B-14
  regulatory--no-vehicles-carrying-explosives: B-13
  regulatory--no-vehicles-carrying-explosives-or-dangerous-water-pollutants: B-13-14
  regulatory--one-way-straight: D-3
  regulatory--parking-zone: D-44
  regulatory--pass-on-either-side: C-11
  regulatory--pedestrians-only: C-16
  regulatory--priority-over-oncoming-vehicles: D-5
  regulatory--priority-road: D-1
  regulatory--road-closed-to-vehicles: B-1
  regulatory--roundabout: C-12
  regulatory--shared-path-pedestrians-and-bicycles: C-13-16
  regulatory--snow-chains: C-18
  regulatory--speed-limit-zone: B-43
  regulatory--stop: B-20
  regulatory--stop-signals: B-32 B-32a B-32b B-32c B-32d B-32e
  regulatory--taxi-only: D-19
  regulatory--turn-left: C-3
  regulatory--turn-left-ahead: C-4
  regulatory--turn-left-or-right: C-8
  regulatory--turn-right: C-1
  regulatory--turn-right-ahead: C-2
  regulatory--weight-limit: B-18
  regulatory--weight-limit-per-axle: B-19
  regulatory--width-limit: B-15
  regulatory--yield: A-7
  warning--accident-area: A-34
  warning--bicycles-crossing: A-24
  warning--children: A-17
  warning--crossroads: A-6a
  warning--crossroads-with-priority-to-the-right: A-5
  warning--curve-left: A-2
  warning--curve-right: A-1
  warning--dangerous-crosswinds-left: A-19
  warning--domestic-animals: A-18a
  warning--double-curve-first-left: A-4
  warning--double-curve-first-right: A-3
  warning--falling-rocks-or-debris-right: A-25
  warning--icy-road: A-32
  warning--junction-with-a-side-road-perpendicular-left: A-6c
  warning--junction-with-a-side-road-perpendicular-right: A-6b
  warning--loose-road-surface: A-28
  warning--low-flying-aircraft: A-26
  warning--opening-or-swing-bridge: A-13
  warning--other-danger: A-30
  warning--pedestrians-crossing: A-16
  warning--quay-or-river-bank: A-27
  warning--railroad-crossing-with-barriers: A-9
  warning--railroad-crossing-without-barriers: A-10
  warning--road-bump: A-11a
  warning--road-narrows: A-12a
  warning--road-narrows-left: A-12c
  warning--road-narrows-right: A-12b
  warning--roadworks: A-14
  warning--roundabout: A-8
  warning--slippery-road-surface: A-15
  warning--soft-shoulder: A-31
  warning--steep-ascent: A-23
  warning--steep-descent: A-22
  warning--traffic-merges-left: A-6e
  warning--traffic-merges-right: A-6d
  warning--traffic-queues-likely: A-33
  warning--traffic-signals: A-29
  warning--trams-crossing: A-21
  warning--two-way-traffic: A-20
  warning--uneven-road: A-11
  warning--wild-animals: A-18b
BR:
  complementary--both-directions: A-26b
  complementary--one-direction-right: A-26a
  information--parking: R-6b
  regulatory--bicycles-keep-left: R-35a
  regulatory--bicycles-keep-right: R-35b
  regulatory--buses-only: R-32
  regulatory--dual-path-bicycles-and-pedestrians: R-36a
  regulatory--dual-path-pedestrians-and-bicycles: R-36b
  regulatory--go-straight: R-26
  regulatory--go-straight-or-turn-left: R-25c
  regulatory--go-straight-or-turn-right: R-25d
  regulatory--height-limit: R-15
  regulatory--keep-right: R-24b R-23
  regulatory--length-limit: R-18
  regulatory--maximum-speed-limit-80: R-19
  regulatory--no-bicycles: R-12
  regulatory--no-bicycles/plain: R-34
  regulatory--no-buses: R-38
  regulatory--no-carts: R-11
  regulatory--no-hand-carts: R-40
  regulatory--no-heavy-goods-vehicles: R-9
  regulatory--no-heavy-goods-vehicles/plain: R-39
  regulatory--no-horn: R-20
  regulatory--no-lane-change-to-left: R-8b
  regulatory--no-lane-change-to-right: R-8a
  regulatory--no-left-turn: R-4a
  regulatory--no-motor-vehicles-except-motorcycles: R-10
  regulatory--no-motorcycles: R-37
  regulatory--no-overtaking: R-7
  regulatory--no-parking: R-6a
  regulatory--no-pedestrians: R-29
  regulatory--no-right-turn: R-4b
  regulatory--no-stopping: R-6c
  regulatory--no-straight-through: R-3
  regulatory--no-tractors: R-13
  regulatory--no-u-turn: R-5a R-5b
  regulatory--pedestrians-keep-left: R-30
  regulatory--pedestrians-keep-right: R-31
  regulatory--roundabout: R-33
  regulatory--snow-chains: R-22
  regulatory--stop: R-1
  regulatory--stop-signals: R-21
  regulatory--trucks-on-right: R-27
  regulatory--turn-left-ahead: R-25a
  regulatory--turn-right: R-24a
  regulatory--turn-right-ahead: R-25b
  regulatory--two-way: R-28
  regulatory--weight-limit: R-14
  regulatory--weight-limit-per-axle: R-17
  regulatory--width-limit: R-16
  regulatory--yield: R-2
  warning--bicycles-crossing: A-30
  warning--children: A-33a
  warning--crossroads: A-6a
  warning--curve-left: A-2a
  warning--curve-right: A-2b
  warning--dangerous-crosswinds-right: A-44
  warning--dip: A-19
  warning--divided-highway: A-42a
  warning--divided-highway-ends: A-42b
  warning--domestic-animals: A-35
  warning--double-curve-first-left: A-5a
  warning--double-curve-first-right: A-5b
  warning--double-turn-first-left: A-4a
  warning--double-turn-first-right: A-4b
  warning--falling-rocks-or-debris-right: A-27
  warning--height-restriction: A-37
  warning--junction-with-a-side-road-acute-left: A-10a
  warning--junction-with-a-side-road-acute-right: A-10b
  warning--junction-with-a-side-road-perpendicular-left: A-7a
  warning--junction-with-a-side-road-perpendicular-right: A-7b
  warning--length-restriction: A-48
  warning--loose-road-surface: A-29
  warning--low-flying-aircraft: A-43
  warning--narrow-bridge: A-22
  warning--offset-roads: A-11a A-11b
  warning--opening-or-swing-bridge: A-23
  warning--pedestrians-crossing: A-32a A-33b
  warning--playground: A-34
  warning--railroad-crossing: A-39
  warning--railroad-crossing-with-barriers: A-40
  warning--railroad-crossing/crossbuck: A-41
  warning--road-bump: A-18
  warning--road-narrows: A-21a
  warning--road-narrows-left: A-21b
  warning--road-narrows-right: A-21c
  warning--road-widens-left: A-21d
  warning--road-widens-right: A-21e
  warning--roadworks: A-24
  warning--roundabout: A-12
  warning--slippery-road-surface: A-28
  warning--steep-ascent: A-20b
  warning--steep-descent: A-20a
  warning--t-roads: A-8
  warning--texts: A-15 A-45
  warning--tractors: A-31
  warning--traffic-merges-left: A-13a
  warning--traffic-merges-right: A-13b
  warning--traffic-signals: A-14
  warning--trams-crossing: A-16
  warning--turn-left: A-1a
  warning--turn-right: A-1b
  warning--two-way-traffic: A-25
  warning--uneven-road: A-17
  warning--weight-limit: A-46
  warning--weight-limit-per-tandem-axle: A-47
  warning--width-restriction: A-38
  warning--wild-animals: A-36
  warning--winding-road-first-left: A-3a
  warning--winding-road-first-right: A-3b
  warning--y-roads: A-9
CA:
  complementary--chevron-right: Wa-9
  complementary--distance/extent: Wa-28t
  complementary--height-limit: Wa-27
  complementary--maximum-speed-limit-50: Wa-10
  complementary--maximum-speed-limit-60: Wa-7
  complementary--obstacle-delineator/both-sides: Wa-36
  complementary--texts: Wa-8A Wa-21t Wa-24t
  information--minimum-speed-50: Rb-4
  information--pedestrians-crossing: Ra-4 Ra-5
  regulatory--all-directions-permitted: Rb-44
  regulatory--bicycles-only/lane: Rb-74
  regulatory--bicycles-yield-or-use-signal: Rb-39 Rb-40
  regulatory--circular-intersection: Rc-2 Rc-3 Rc-4 Rc-5 Rc-6 Rc-7 Rc-9 Rc-10
  regulatory--cyclists-dismount-and-walk: Rb-070
  regulatory--do-not-stop-on-tracks: Rb-58
  regulatory--dual-lanes-bicyclists-and-pedestrians: Rb-77A Rb-77B
  regulatory--dual-lanes-turn-left: Rb-46L
  regulatory--dual-lanes-turn-left-or-straight: Rb-47L
  regulatory--dual-lanes-turn-right: Rb-46R
  regulatory--dual-lanes-turn-right-or-straight: Rb-47R
  regulatory--go-straight: Rb-15 Rb-45
  regulatory--go-straight-or-turn-left: Rb-42L
  regulatory--go-straight-or-turn-right: Rb-42R
  regulatory--heavy-goods-vehicles-permitted: Rb-61
  regulatory--in-street-pedestrian-crossing: Ra-6
  regulatory--keep-right: Rb-25
  regulatory--maximum-speed-limit-50: Rb-1
  regulatory--night-speed-limit: Rb-3
  regulatory--no-atvs: Rb-71-OHV
  regulatory--no-bicycles: Rb-67 Rb-78
  regulatory--no-entry: Rb-23
  regulatory--no-heavy-goods-vehicles: Rb-62 Rb-68
  regulatory--no-left-turn: Rb-12
  regulatory--no-left-turn-on-red: Rb-17L
  regulatory--no-motor-vehicles: Rb-73
  regulatory--no-motor-vehicles-except-motorcycles: Rb-72-cars
  regulatory--no-motorcycles: P-130-62
  regulatory--no-overtaking: Rb-31
  regulatory--no-parking: Rb-51 Rb-52 Rb-59
  regulatory--no-pedestrians: Rb-66
  regulatory--no-right-turn: Rb-11
  regulatory--no-right-turn-on-red: Rb-17R
  regulatory--no-snowmobiles: Rb-65
  regulatory--no-stopping: Rb-55 Rb-56 Rb-57
  regulatory--no-straight-through: Rb-5
  regulatory--no-u-turn: Rb-16
  regulatory--no-vehicles-carrying-dangerous-goods: Rb-70
  regulatory--one-way-right: Rb-21
  regulatory--parking-restrictions: Rb-53
  regulatory--pass-with-care: Rb-32
  regulatory--pedestrians-bicycles-permitted: Rb-76-76A
  regulatory--preferential-lane: >-
    Rb-87 Rb-four-mode-shoulder Rb-two-mode-overhead Rb-two-mode-shoulder
  regulatory--reserved-parking: Rb-71 Rb-72
  regulatory--reversible-lanes: Rb-48
  regulatory--school-crosswalk: Ra-3
  regulatory--snowmobiles-permitted: Rb-64
  regulatory--stop: Ra-1
  regulatory--texts: Rb-18 Rb-33 Rb-34 Rb-35 Rb-63 Rc-11
  regulatory--triple-lanes-go-straight-center-lane: Rb-49
  regulatory--truck-speed-limit: Rb-2
  regulatory--turn-left: Rb-41L
  regulatory--turn-left-ahead: Rb-14-L
  regulatory--turn-left-or-right: Rb-43
  regulatory--turn-right: Rb-41R
  regulatory--turn-right-ahead: Rb-14-R
  regulatory--turning-vehicles-yield-to-pedestrians: Rb-38
  regulatory--two-way: Rb-24
  regulatory--unknown: Rb-37 Rb-73L Rb-73R Rb-75 Rb-76-ON Rc-1 Rc-12 Rc-14
  regulatory--vehicles-carrying-dangerous-goods-permitted: Rb-69
  regulatory--wrong-way: Rb-22
  regulatory--yield: Ra-2
  warning--crossroads: Wa-11
  warning--curve-right: Wa-3 Wa-2
  warning--dead-end: Wa-8 Wa-8L Wa-8R
  warning--divided-highway: Wa-31 Wa-34
  warning--divided-highway-ends: Wa-32
  warning--double-curve-first-right: Wa-5
  warning--double-turn-first-right: Wa-4
  warning--height-restriction: Wa-26
  warning--junction-with-a-side-road-acute-right: Wa-12
  warning--junction-with-a-side-road-perpendicular-right: Wa-13
  warning--narrow-bridge: Wa-24
  warning--pass-left-or-right: Wa-17
  warning--pavement-ends: Wa-25
  warning--railroad-crossing: Wa-18
  warning--railroad-intersection: Wa-19 Wa-20
  warning--road-narrows: Wa-23
  warning--road-narrows-right: Wa-33
  warning--road-narrows-right-ahead: Wa-37
  warning--roundabout: Wa-39
  warning--steep-descent: Wa-21
  warning--t-roads: Wa-14
  warning--traffic-merges-right: Wa-16
  warning--turn-right: Wa-1
  warning--uneven-road: Wa-22
  warning--winding-road-first-right: Wa-6
  warning--y-roads: Wa-15
AU:
  complementary--advisory-exit-or-ramp-speed: >-
    W1-9-1 W1-9-2-L W1-9-2-R W1-9-3-L W1-9-3-R W1-9-4-L W1-9-4-R W1-9-5-L W1-9-5-R
  complementary--both-directions: W8-23
  complementary--camera: >-
    G6-327-1-NSW G6-327-2-NSW G6-327-3-NSW G6-328-1-NSW G6-328-2-NSW G6-328-5-NSW G6-329-1-NSW
    G6-329-2-NSW G6-329-3-NSW G6-330-1-NSW G6-330-2-NSW G6-331-1-NSW G6-331-2-NSW P2-V111-2-VIC
  complementary--chevron-left: D4-6-L D4-1-1 D4-1-1-Q01 D4-1-2-L D4-V110
  complementary--chevron-right: D4-6-R D4-1-1-2 D4-1-1-Q01-2 D4-1-2-R D4-V110-2
  complementary--maximum-speed-limit-60: W8-2
  complementary--number-of-tracks: W7-2
  complementary--obstacle-delineator/both-sides: D4-2-2 D4-2-2-Q01 D4-2-3 D4-2-3-2
  complementary--obstacle-delineator/left: D4-3
  complementary--obstacle-delineator/right: D4-3-2
  complementary--texts: >-
    R4-3 R4-201-NSW R4-Q07-QLD R4-V100-VIC R5-65 R6-29 R7-2 R7-4 R7-3-L R9-1-3 R9-2 R9-3 R9-4 R9-9
    R9-233-NSW R9-234-NSW R9-236-NSW R9-Q01 R9-Q02 R9-Q03 T1-1 T1-3-1 T1-10 T1-16 T1-31 T2-16 T2-17
    W2-V116 W5-Q01 W5-Q02 W5-Q07 W5-V109 W8-8 W8-9 W8-8-2 W8-13 W8-14 W8-16 W8-18 W8-19 W8-20 W8-22
    W8-24 W8-25 W8-26 W8-29 W8-208 W8-212 W8-Q01 W8-Q03 W8-Q05 W8-Q06 W8-SA102 W8-SA54 W8-SA55
    W8-SA56 W8-SA62 W8-SA64 W8-SA65 W8-V106 W8-V107 W8-V112 W8-V116 W8-V118 W8-V122
  complementary--this-lane: R7-5
  complementary--time-restrictions: R9-1-1 R9-1-2
  complementary--tow-away-zone: R5-39
  information--end-of-living-street: R4-5
  information--general-directions: >-
    GE6-9 GE6-10 R6-19 R6-20 R6-21 R6-V19-2-VIC R6-V20-2-VIC R6-V21-2-VIC
  information--highway-exit: GE2-3 GE2-4
  information--living-street: R4-4
  information--pedestrians-crossing: R3-1 R3-1-2
  information--route-number: >-
    AUS-Alphanumeric-Route-A1 AUS-Alphanumeric-Route-ALTA2 AUS-Alphanumeric-Route-M1
    AUS-Alphanumeric-Route-M1-toll AUS-Alphanumeric-Route-R1 New-South-Wales-alphanumeric-route-A1
    New-South-Wales-alphanumeric-route-M1 New-South-Wales-detour-route-D1
  information--unknown: >-
    Australia-Fire-Danger-Rating-Sign-2022-e Australia-Fire-Danger-Rating-Sign-2022-m GE9-23
  regulatory--bicycles-only: R8-1
  regulatory--bicycles-only/lane: R7-1-4
  regulatory--bus-priority-lane: R7-1-1 R7-Q04
  regulatory--buses-only: R7-8
  regulatory--clearway: R5-45 R5-46
  regulatory--dual-path-pedestrians-and-bicycles: R8-3-L
  regulatory--dual-speed-limits: R4-246-NSW
  regulatory--end-of-clearway: R5-51
  regulatory--end-of-maximum-speed-limit-100: R4-12-100
  regulatory--end-of-maximum-speed-limit-110: R4-12-110
  regulatory--end-of-maximum-speed-limit-20: R4-12-20
  regulatory--end-of-maximum-speed-limit-30: R4-12-30
  regulatory--end-of-maximum-speed-limit-40: R4-12-40
  regulatory--end-of-maximum-speed-limit-50: R4-12-50
  regulatory--end-of-maximum-speed-limit-60: R4-12-60
  regulatory--end-of-maximum-speed-limit-70: R4-12-70
  regulatory--end-of-maximum-speed-limit-80: R4-12-80
  regulatory--end-of-maximum-speed-limit-90: R4-12-90
  regulatory--end-of-no-parking-or-stopping: R5-73 R5-83
  regulatory--end-of-parking-zone: R5-63
  regulatory--end-of-prohibition: R4-2
  regulatory--end-of-speed-limit-zone: R4-11-40 R4-11-20 R4-11-30 R4-11-50 R4-11-60
  regulatory--go-straight: R2-7
  regulatory--keep-left: R2-3-L R2-V122
  regulatory--keep-right: R2-3-R
  regulatory--kerbside-zone: R5-20 R5-21 R5-22 R5-23 R5-24 R5-25 R5-26 R5-Q04 R5-Q05 R5-406-NSW
  regulatory--maximum-speed-limit-10: R4-1-10
  regulatory--maximum-speed-limit-100: R4-1-100 R4-205-N R4-239-N
  regulatory--maximum-speed-limit-110: R4-1-110
  regulatory--maximum-speed-limit-130: R4-1-130
  regulatory--maximum-speed-limit-20: R4-1-20 R4-212
  regulatory--maximum-speed-limit-25: R4-1-25
  regulatory--maximum-speed-limit-30: R4-1-30
  regulatory--maximum-speed-limit-40: R4-1-40 R4-212-2 R4-V114-1-VIC
  regulatory--maximum-speed-limit-50: R4-1-50
  regulatory--maximum-speed-limit-60: R4-1-60 R4-212-3 R4-V122
  regulatory--maximum-speed-limit-70: R4-1-70
  regulatory--maximum-speed-limit-80: R4-1-80 R4-212-4
  regulatory--maximum-speed-limit-90: R4-1-90
  regulatory--no-bicycles: R6-10-3
  regulatory--no-buses: R6-10-1
  regulatory--no-entry: R2-4 R2-4-N
  regulatory--no-heavy-goods-vehicles: R6-10-2
  regulatory--no-left-turn: R2-6-L R2-6-L-2
  regulatory--no-parking: R5-40 R5-40-ACT R5-41 R5-81 R5-82
  regulatory--no-pedestrians: R6-15
  regulatory--no-right-turn: R2-6-R R2-6-R-2
  regulatory--no-stopping: R5-35 R5-35-ACT R5-36 R5-36-2 R5-400-NSW R5-405-NSW R5-71 R5-72
  regulatory--no-u-turn: R2-5 R2-5-N
  regulatory--one-way-left/upright: R2-2-L
  regulatory--one-way-right/upright: R2-2-R
  regulatory--one-way-straight: R2-17
  regulatory--parking-restrictions: R5-1 R5-2 R5-10 R5-12 R5-13 R5-14 R5-15 R5-16 R5-17 R5-61 R5-62
  regulatory--preferential-lane: R7-7-1 R7-7-2 R7-7-3 R7-7-4 R7-7-5 R7-7-6
  regulatory--reversible-lanes: R6-30
  regulatory--roundabout: R1-3
  regulatory--school-speed-limit: >-
    R4-230-1-N R4-230-N R4-235-1-N R4-235-N R4-Q01 R4-Q04 R4-V105-40 R4-V105-60 R4-V106-40
    R4-V106-60 R4-244-1-NSW R3-4
  regulatory--shared-path-pedestrians-and-bicycles: R8-2
  regulatory--speed-limit-zone: R4-10-40 R4-10-20 R4-10-30 R4-10-50 R4-10-60 R4-6
  regulatory--state-route: >-
    AUS-Metroad-1 Australian-Tourist-Drive-1 Australian-national-highway-1
    Australian-national-highway-A1 Australian-national-route-1 Australian-national-route-ALT1
    Australian-state-route-43 Australian-state-route-TOLL43
  regulatory--stop: R1-1 R1-4-N R6-8
  regulatory--texts: >-
    G9-9 GE9-3 G6-254-NSW G9-380-NSW P2-V100-VIC P2-V105-VIC T1-18 W8-27 R2-9-L R2-9-R R2-10 R2-15
    R2-16 R2-19 R2-20 R2-22 R2-Q02 R2-V115 R3-Q01 R3-V102 R5-64 R6-1 R6-2 R6-3 R6-4 R6-5 R6-6 R6-9
    R6-13 R6-14 R6-18 R6-22 R6-23 R6-27 R6-28 R6-33 R6-Q01
  regulatory--trams-only: R7-1-5 R7-V133-VIC
  regulatory--truck-speed-limit: R4-229-NSW R4-242-NSW R4-Q05-QLD
  regulatory--trucks-only: R7-1-3
  regulatory--turn-left: R2-14-L
  regulatory--turn-right: R2-14-R
  regulatory--two-way: R2-11
  regulatory--unknown: R1-V6-VIC R2-21 R2-V124-VIC R3-5-L R3-5-R R6-31 G9-V170-VIC G9-V203 R7-9-1
  regulatory--wrong-way: G9-69 GE9-15
  regulatory--yield: R1-2
  warning--added-lane-left: W5-35-L
  warning--added-lane-right: W5-35-R
  warning--bicycles-crossing: W6-7
  warning--bus-stop-ahead: W6-V106
  warning--camel-crossing: W5-44
  warning--children: W6-3 W6-3-NT W6-3-2
  warning--crossroads: W2-1 W2-208
  warning--curve-left: W1-3-L
  warning--curve-right: W1-3-R
  warning--dangerous-crosswinds-left: W5-226
  warning--descent-or-climbing-lanes-in-triple-lanes: W4-10
  warning--divided-highway: W4-4 W2-V112-1
  warning--divided-highway-ends: W4-6
  warning--domestic-animals: W5-38 W5-SA63
  warning--double-curve-first-left: W1-4-L
  warning--double-curve-first-right: W1-4-R
  warning--double-side-roads-left: W2-13-L
  warning--double-side-roads-right: W2-13-R
  warning--double-turn-first-left: W1-2-L
  warning--double-turn-first-right: W1-2-R
  warning--emu-crossing: W5-45 QLD-TC9866-QLD
  warning--equestrians-crossing: W5-V111
  warning--falling-rocks-or-debris-left: W5-42-L W5-V132
  warning--falling-rocks-or-debris-right: W5-42-R W5-V132-2
  warning--hairpin-curve-left: W1-7-L
  warning--hairpin-curve-right: W1-7-R
  warning--horizontal-alignment-left: W2-9-L W2-10-L W2-11-L W2-12-L W2-15-L W2-16-L
  warning--horizontal-alignment-right: W2-9-R W2-10-R W2-11-R W2-12-R W2-15-R W2-16-R
  warning--horse-crossing: W5-46
  warning--junction-with-a-side-road-perpendicular-left: W2-4-L W2-209
  warning--junction-with-a-side-road-perpendicular-right: W2-4-R W2-209-2
  warning--kangaloo-crossing: W5-29
  warning--koala-crossing: W5-47
  warning--lane-closed-in-dual-lanes-left: T2-6-1
  warning--loop-270-degree: W1-V50
  warning--loose-road-surface: T3-9
  warning--low-flying-aircraft: W5-30
  warning--narrow-bridge: W4-1
  warning--offset-roads: W2-8-L W2-8-R
  warning--pedestrians-crossing: W6-1 W6-2 W6-2-2 W6-V2-1 W6-V2-1-2 W6-V2-2 W6-V2-2-2
  warning--railroad-crossing: W7-8
  warning--railroad-crossing-with-barriers: W7-4
  warning--railroad-crossing-without-barriers: W7-7-L W7-7-R
  warning--railroad-crossing/crossbuck: R6-24 R6-25 R6-26 R6-26-2
  warning--railroad-intersection: W7-9-L W7-9-R W7-12-L W7-12-R W7-13-L W7-13-L-2 W7-13-R W7-13-R-2
  warning--reduced-maximum-speed-limit: >-
    G9-79-60 G9-79-10 G9-79-100 G9-79-110 G9-79-20 G9-79-25 G9-79-30 G9-79-40 G9-79-50 G9-79-70
    G9-79-80 G9-79-90 MR-WDAD-2-WA
  warning--road-bump: W5-10 W3-4
  warning--road-bump-with-speed-limit: MR-WDO-1
  warning--road-narrows: W4-3
  warning--roadworks: T1-5
  warning--roundabout: >-
    W2-7 MR-WDAD-5-WA MR-WDAD-6-WA MR-WDAD-7-WA MR-WDAD-8-WA MR-WDAD-9-WA MR-WDAD-10-WA
    MR-WDAD-12-WA MR-WDAD-13-WA MR-WDAD-14-WA MR-WDAD-15-WA MR-WDAD-16-WA MR-WDAD-17-WA
    MR-WDAD-18-WA MR-WDAD-19-WA
  warning--skewed-t-roads-left: W2-14-L
  warning--skewed-t-roads-right: W2-14-R
  warning--slippery-bicycles: W6-V104
  warning--slippery-motorcycles: W5-V123
  warning--slippery-road-surface: W5-20 T3-3
  warning--slow: T7-1
  warning--steep-ascent: W5-13
  warning--steep-descent: W5-12
  warning--stop-ahead: W3-1
  warning--t-roads: W2-3
  warning--texts: >-
    MR-WDO-13-WA W4-5 W4-9 W4-V106 W5-1 W5-2 W5-6 W5-8 W5-9 W5-7-1 W5-7-2 W5-11 W5-14 W5-16 W5-18
    W5-19 W5-25-N W5-31 W5-33 W5-36 W5-37 W5-43 W5-49 W5-204 W5-232-N W5-Q04-QLD W5-Q05-QLD W5-Q09
    W5-SA70 W5-SA74 W5-SA75 W5-SA101 W5-SA106 W5-SA109 W5-SA110 W5-SA111 W5-SA112 W5-V102 W5-V106
    W5-V120 W5-V121 W5-V130 W6-4 W6-8 W6-SA106 W7-15
  warning--tractors: W5-50
  warning--traffic-merges-left: W5-34-L
  warning--traffic-merges-right: W5-34-R
  warning--traffic-signals: W3-3 W3-3-2 W3-Q01-QLD T1-30
  warning--trail-crossing: W6-9 W6-Q01 W6-Q02 W6-V9-2
  warning--trams-crossing: W5-41
  warning--trucks-crossing: W5-22
  warning--trucks-rollover: W1-8-L W1-8-R W5-SA72 W5-SA72-2
  warning--turn-left: W1-1-L
  warning--turn-right: W1-1-R
  warning--two-way-traffic: W4-11
  warning--unknown: >-
    MR-WDAD-11-WA MR-WDAD-21-WA MR-WDAD-23-WA MR-WDO-14-WA W4-Q01 W4-V101 W4-V102 W9-1-L W9-1-R
    W9-2-L W9-2-R W9-3-L W9-3-R
  warning--wild-animals: W5-V134
  warning--winding-road-first-left: W1-5-L
  warning--winding-road-first-right: W1-5-R
  warning--wombat-crossing: W5-48
  warning--yield-ahead: W3-2
US:
  complementary--advisory-exit-or-ramp-speed: W13-2 W13-3 W13-6 W13-7
  complementary--bicycles-and-pedestrians-detour: M4-9a M4-9b M4-9c
  complementary--both-directions: W1-7 M6-4
  complementary--chevron-left: W1-8
  complementary--chevron-right: R6-4 R6-4a R6-4b
  complementary--dead-end: W14-1a W14-2a
  complementary--distance: W16-2P W16-2aP W16-3P W16-3aP SW16-2P SW16-2aP
  complementary--distance/extent: W16-4P W7-3aP
  complementary--end-of-road-marker: OM4-1 OM4-2 OM4-3
  complementary--go-left: M5-2
  complementary--go-right: M6-2
  complementary--go-straight: M6-3 M6-3B
  complementary--go-straight-or-turn-right: M6-6 M6-7
  complementary--height-limit: W12-2a
  complementary--keep-left: W16-7P SW16-7P
  complementary--maximum-speed-limit-35: W13-1P
  complementary--motorcycles: W8-15P
  complementary--number-of-tracks: R15-2P
  complementary--object-marker/diamond: OM1-1 OM1-2 OM1-3
  complementary--object-marker/small: OM2-1V OM2-1H
  complementary--obstacle-delineator/both-sides: OM-3C
  complementary--obstacle-delineator/right: OM-3
  complementary--one-direction-left: W1-6 W16-5P SW16-5P
  complementary--one-direction-right: M6-1
  complementary--pass-left: M6-2a
  complementary--texts: >-
    M2-1 M2-1B M2-1G M3-1 M3-2 M3-3 M3-4 M3-1B M3-1G M3-2B M3-2G M3-3B M3-3G M3-4B M3-4G M4-1 M4-2
    M4-3 M4-4 M4-5 M4-6 M4-7 M4-8 M4-1a M4-5B M4-5G M4-7a M4-8a M4-8b M4-14 M4-15 M4-16 M5-4 M5-5
    M5-6 D9-1aP D9-1bP D9-1cP D9-13aP E5-2 E5-3 E11-2 G20-2 G20-4 G20-5aP R1-2aP R1-10P R2-5P R2-5aP
    R2-5bP R2-5cP R3-5bP R3-5cP R3-5dP R3-5eP R3-5fP R3-5gP R3-9cP R3-9dP R3-17aP R3-17bP R7-8P
    R7-201P R7-201aP R7-202P R8-3bP R8-3cP R8-3dP R8-3eP R8-3fP R9-8 R9-9 R10-13 R10-31P R15-3P
    S4-2P S4-3P S4-4P S4-7P W4-4P W4-4aP W4-4bP W4-5P W7-2P W7-2bP W7-4 W7-4C W7-4b W7-4dP W7-4eP
    W7-4fP W8-5P W8-5aP W8-5bP W8-5cP W8-10P W8-17P W10-1aP W10-5P W10-9P W10-13P W10-14P W10-14aP
    W10-15P W11-12P W11-15P W13-4P W16-1P W16-8P W16-9P W16-11P W16-12P W16-13P W16-15P W16-17P
    W16-18P W16-10aP W19-1 W19-5 W25-1 W25-2 SW16-9P
  complementary--time-restrictions: R10-20aP S4-1P S4-6P R8-3hP
  complementary--turn-left: M5-1 M5-3 W16-6P SW16-6P
  information--airport: I-5
  information--bike-route: M1-8 M1-8a M1-9
  information--bus-stop: I-6
  information--camp: D9-3
  information--charging-station: D9-11b
  information--disabled-persons: D9-6
  information--emergency-facility: D9-13
  information--ferry: I-9
  information--food: D9-8
  information--gas-station: D9-7 D9-11 D9-11a D9-11c D9-11d D9-11e D9-11f
  information--general-directions: >-
    D1-1 D1-1b D1-1d D1-1e D1-2 D1-2b D1-2d D1-3 D1-3b D1-3d D2-1 D2-2 D2-3 D3-2 D8-1 D8-2 D8-3
    D13-1 D13-2 D13-3 D15-1 D17-7 E1-1a E1-2 E1-5P E2-1 E6-2 I-2 I-3 M2-2 D9-18a D9-18b D9-18c
  information--highway-exit: E5-1 E5-1c
  information--highway-interstate-route/business: M1-2 M1-3
  information--highway-reference-location: D10-1 D10-1a D10-2 D10-2a D10-3 D10-3a D10-4 D10-5
  information--hospital: D9-2
  information--hurricane-evacuation-route: EM-1
  information--interstate-route: M1-1
  information--library: I-8
  information--litter-container: D9-4
  information--lodging: D9-9
  information--minimum-speed-40: R2-4P
  information--park-and-ride: D4-2
  information--parking: D4-1
  information--pharmacy: D9-20
  information--recreational-vehicle-sanitary-station: D9-12
  information--recycle-collection-center: I-11
  information--rest-area: D5-5
  information--street-name-one-line: D3-1 D3-1B D3-1BR D3-1G D3-1a D3-1aB
  information--telephone: D9-1
  information--telephone-device-for-the-deaf: D9-21
  information--tourism-information: D9-10
  information--train-or-light-rail-station: I-7 I-12
  information--truck-parking: D9-16
  information--unknown: D9-14 D9-15 D9-18 D12-2 D14-1 M1-10
  information--us-route: M1-4
  information--wireless-internet: D9-22
  regulatory--all-way: R1-3P
  regulatory--bicycle-parking: D4-3
  regulatory--bicycles-may-use-full-lane: R4-11
  regulatory--bicycles-only/lane: R3-17
  regulatory--bicycles-push-button: R10-24 R10-22 R10-26
  regulatory--bicycles-wrong-way: R5-1b
  regulatory--bicycles-yield-or-use-signal: R9-6 R9-5
  regulatory--cross-only-on-green: R10-1
  regulatory--cross-only-on-pedestrian-signal: R10-2
  regulatory--crosswalk-stop-on-red: R10-23
  regulatory--detour-right: M4-9 M4-10
  regulatory--divided-highway-crossing: R6-3 R6-3A
  regulatory--dual-lanes-bicyclists-and-pedestrians: R9-7
  regulatory--dual-lanes-go-straight-on-left: R3-8MS
  regulatory--dual-lanes-go-straight-on-right: R3-8LK
  regulatory--dual-lanes-turn-left-or-straight: R3-8
  regulatory--dual-speed-limits: R2-4A
  regulatory--go-straight: R3-5A
  regulatory--go-straight-or-turn-left: R3-6
  regulatory--in-street-pedestrian-crossing: R1-6 R1-6b
  regulatory--keep-left: R4-8 R4-8c R4-8A R4-8B
  regulatory--keep-right: R4-7 R4-7c R4-7A R4-7B
  regulatory--left-turn-yield-on-green: R10-12
  regulatory--light-rail-divided-highway: R15-7 R15-7a
  regulatory--light-rail-do-not-pass: R15-5
  regulatory--light-rail-only: R15-4a R15-4b R15-4c
  regulatory--look: R15-8
  regulatory--maximum-speed-limit-50: R2-1
  regulatory--no-bicycles: R5-6
  regulatory--no-entry: R5-1
  regulatory--no-equestrians: R9-14
  regulatory--no-heavy-goods-vehicles: R5-2
  regulatory--no-left-or-u-turn: R3-18
  regulatory--no-left-turn: R3-2
  regulatory--no-parking: R8-3 R7-2 R7-9A
  regulatory--no-parking-bus-stop: R7-107A
  regulatory--no-parking-or-no-stopping: >-
    R7-1 R7-3 R7-4 R7-6 R7-7 R7-9 R7-107 R7-111 R7-113 R7-2A R7-3DBL R7-6DBL R7-7DBL R7-203 R8-1
    R8-2 R8-5 R8-6 R8-3a
  regulatory--no-pedestrians: R9-3a
  regulatory--no-right-turn: R3-1
  regulatory--no-skaters: R9-13
  regulatory--no-straight-through: R3-27
  regulatory--no-turn-on-red: R10-11
  regulatory--no-u-turn: R3-4
  regulatory--no-vehicles-carrying-dangerous-goods: R14-3
  regulatory--one-way-left: R6-1
  regulatory--one-way-right/upright: R6-2
  regulatory--parking-fee-station: R7-20
  regulatory--parking-restrictions: >-
    R7-5 R7-21 R7-22 R7-23 R7-21a R7-23a R7-108 R7-112 R7-114L R7-114a R7-114b R7-200
  regulatory--pedestrians-push-button: >-
    R10-3 R10-3a R10-3b R10-3c R10-3d R10-3e R10-3f R10-3g R10-3h R10-3i R10-4 R10-4a R10-4b R10-25
  regulatory--preferential-lane: R3-10 R3-11 R3-11a R3-11b R3-11c R3-12 R3-15
  regulatory--reserved-parking: R7-8T
  regulatory--reversible-lanes: R3-9A R3-9B
  regulatory--roundabout: R6-5P
  regulatory--school-speed-limit: S5-1
  regulatory--sidewalk-closed: R9-10 R9-11 R9-11a
  regulatory--state-route: M1-5 M1-7
  regulatory--stop: R1-1
  regulatory--stop-here-on-red-or-flashing-light: R10-6 R10-6a R8-10 R8-10a R10-14b
  regulatory--texts: >-
    EM-2 EM-3 EM-4 EM-5 R1-7 R1-8 R3-3 R3-7 R3-12f R3-12g R3-12h R3-15d R3-15e R3-23 R3-23a R3-29P
    R3-30P R3-33 R3-42 R3-42a R3-42b R3-42c R3-45 R3-45a R4-1 R4-2 R4-3 R4-9 R4-10 R4-12 R4-13 R4-17
    R4-18 R5-3 R5-4 R5-5 R5-7 R5-8 R5-10a R5-10b R5-10c R5-2A R6-6 R6-7 R8-4 R8-7 R8-8 R8-9 R9-1
    R9-2 R9-3 R9-4 R9-3cP R10-5 R10-7 R10-8 R10-10 R10-16 R10-11A R10-11B R10-11C R10-17a R10-27
    R10-28 R10-29 R10-30 R11-1 R11-2 R11-4 R11-3a R11-3b R12-2 R12-3 R14-1 R15-5a R15-6a S5-2 S5-3
  regulatory--traffic-signal-photo-enforced: R10-18a
  regulatory--triple-lanes: R3-8LLK R3-8LLS R3-8LMS R3-8LSS R3-8ULM R3-8UMS
  regulatory--triple-lanes-go-straight-center-lane: R3-8b
  regulatory--triple-lanes-turn-left-center-lane: R3-8a
  regulatory--turn-left: R3-5
  regulatory--turning-vehicles-yield-to-pedestrians: R10-15
  regulatory--unknown: R9-4a R15-6 R3-9e R3-24 R3-25 R3-26 R3-44 R4-4 EM-6a EM-7c
  regulatory--use-crosswalk: R9-3bP
  regulatory--vehicles-carrying-hazardous-goods-permitted: R14-2
  regulatory--weight-limit: R12-1 R12-4
  regulatory--wrong-way: R5-1A
  regulatory--yield: R1-2
  regulatory--yield-or-stop-for-pedestrians: R1-5 R1-5a
  warning--added-lane-from-entering-roadway: W4-6
  warning--added-lane-right: W4-3
  warning--bear-crossing: W11-16
  warning--bicycles-crossing: W11-1
  warning--bus-stop-ahead: S3-1
  warning--carts: W11-14
  warning--crossroads: W2-1
  warning--curve-left: W1-2
  warning--curve-right: W1-2a
  warning--disabled-persons-crossing: W11-9
  warning--divided-highway: W6-1
  warning--divided-highway-ends: W6-2
  warning--domestic-animals: W11-4 W11-17 W11-19
  warning--double-curve-first-left: W1-4
  warning--double-side-roads-right: W2-8
  warning--double-turn-first-left: W1-3
  warning--emergency-vehicles: W11-8
  warning--entering-roadway-merge: W4-5
  warning--equestrians-crossing: W11-7
  warning--golf-carts-crossing: W11-11
  warning--hairpin-curve-right: W1-11
  warning--height-restriction: W12-2
  warning--horizontal-alignment-right: W1-10 W1-10a W1-10b W1-10c W1-10d W1-10e
  warning--horse-crossing: W11-22
  warning--junction-with-a-side-road-acute-right: W2-3
  warning--junction-with-a-side-road-perpendicular-right: W2-2
  warning--light-rail-transit-vehicles: W10-7
  warning--loop-270-degree: W1-15
  warning--low-ground-clearance: W10-5
  warning--no-passing-zone: W14-3
  warning--offset-roads: W2-7
  warning--pass-left-or-right: W12-1
  warning--pedestrians-crossing: W11-2
  warning--playground: W15-1
  warning--railroad-crossing: W10-1
  warning--railroad-crossing/crossbuck: R15-1
  warning--railroad-intersection: W10-2 W10-3 W10-4 W10-11 W10-12
  warning--reduced-maximum-speed-limit: W3-5 S4-5
  warning--road-narrows-right: W4-2
  warning--roundabout: W2-6
  warning--school-zone: S1-1
  warning--shoulder-drop-off: W8-17
  warning--slippery-bicycles: W8-10
  warning--snowmobiles: W11-6
  warning--steep-descent: W7-1 W7-1a W7-5
  warning--stop-ahead: W3-1
  warning--t-roads: W2-4
  warning--texts: >-
    S3-2 S4-5a W3-4 W3-6 W3-7 W3-8 W5-1 W5-2 W5-3 W5-4a W7-6 W8-1 W8-2 W8-3 W8-4 W8-6 W8-7 W8-8 W8-9
    W8-11 W8-12 W8-14 W8-15 W8-16 W8-18 W8-21 W8-22 W8-23 W8-25 W9-1 W10-6 W10-8 W10-9 W11-15a W14-1
    W14-2 W17-1 W18-1 W19-3 W23-2
  warning--tractors: W11-5 W11-5a
  warning--traffic-merges-right: W4-1
  warning--traffic-signals: W3-3
  warning--trail-crossing: W11-15
  warning--trucks-crossing: W11-10
  warning--trucks-rollover: W1-13
  warning--turn-left: W1-1
  warning--turn-right: W1-1a
  warning--two-way-traffic: W6-3
  warning--wild-animals: W11-3 W11-18 W11-20 W11-21
  warning--winding-road-first-left: W1-5
  warning--y-roads: W2-5
  warning--yield-ahead: W3-2
