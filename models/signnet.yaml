# Written by the code in models/training.
file: signnet.tflite
sha256: c3794b71592f0bdc1dc753e2b3f60709894f8b6ae9d82cb6539753df39c30a9f
description: Names a cropped sign, or says that it is none. Checks traffic lights.
input:
  name: image
  width: 64
  height: 64
  margin: 0.12
  stretch: true
branches:
  name:
    head: classifier
    kind: sign
    outputs: [logits]
    labels: [not-a-sign, traffic_light, regulatory--unknown, warning--unknown, information--unknown, complementary--unknown,
      complementary--accident-area, complementary--advisory-exit-or-ramp-speed, complementary--bicycles,
      complementary--bicycles-and-pedestrians-detour, complementary--bicycles-turn-right, complementary--bike-route,
      complementary--both-directions, complementary--buses, complementary--buses-and-trucks, complementary--camera,
      complementary--caravan-trailers, complementary--caravans, complementary--carts, complementary--chevron-left,
      complementary--chevron-right, complementary--dangerous-or-pollutant-good, complementary--dead-end,
      complementary--disabled-persons, complementary--distance, complementary--distance/extent, complementary--electric-vehicles,
      complementary--end-of-road-marker, complementary--end-of-road-works, complementary--equestrians,
      complementary--except-bicycles, complementary--except-buses, complementary--except-carts, complementary--except-motorcycles,
      complementary--except-polluting-level-green, complementary--except-polluting-level-green-yellow,
      complementary--except-polluting-level-green-yellow-red, complementary--except-tractors, complementary--except-trailers,
      complementary--except-trains, complementary--except-trams, complementary--except-trucks, complementary--except-vehicles,
      complementary--go-left, complementary--go-right, complementary--go-straight, complementary--go-straight-or-turn-left,
      complementary--go-straight-or-turn-right, complementary--height-limit, complementary--including-bicycles-and-motorcycles,
      complementary--including-buses-vehicles, complementary--keep-left, complementary--keep-right, complementary--lane-control,
      complementary--maximum-speed-limit-10, complementary--maximum-speed-limit-15, complementary--maximum-speed-limit-20,
      complementary--maximum-speed-limit-25, complementary--maximum-speed-limit-30, complementary--maximum-speed-limit-35,
      complementary--maximum-speed-limit-40, complementary--maximum-speed-limit-45, complementary--maximum-speed-limit-50,
      complementary--maximum-speed-limit-55, complementary--maximum-speed-limit-60, complementary--maximum-speed-limit-65,
      complementary--maximum-speed-limit-70, complementary--maximum-speed-limit-80, complementary--motorcycles,
      complementary--number-of-tracks, complementary--object-marker/diamond, complementary--object-marker/small,
      complementary--obstacle-delineator, complementary--obstacle-delineator/both-sides, complementary--obstacle-delineator/left,
      complementary--obstacle-delineator/right, complementary--one-direction-left, complementary--one-direction-right,
      complementary--pass-left, complementary--pass-right, complementary--pedestrians, complementary--pedestrians-left,
      complementary--pedestrians-right, complementary--playground, complementary--priority-route-at-intersection,
      complementary--railroad, complementary--railroad-countdown, complementary--restriction-in-both-directions,
      complementary--roundabout-go-left, complementary--roundabout-go-right, complementary--roundabout-go-straight,
      complementary--snow, complementary--snowmobiles, complementary--soft-shoulder, complementary--steep-ascent,
      complementary--steep-descent, complementary--texts, complementary--this-lane, complementary--time-restrictions,
      complementary--tow-away-zone, complementary--tractors, complementary--traffic-queues, complementary--trailers,
      complementary--trains, complementary--trams, complementary--trees, complementary--trucks, complementary--trucks-and-trailers,
      complementary--trucks-buses-trailers, complementary--trucks-go-left, complementary--trucks-go-left-ahead,
      complementary--trucks-go-right, complementary--trucks-go-right-ahead, complementary--trucks-go-straight,
      complementary--trucks-turn-left, complementary--trucks-turn-right, complementary--turn-left, complementary--turn-right,
      complementary--two-way-traffic, complementary--vehicles, complementary--vehicles-or-buses, complementary--weekends-or-holidays,
      complementary--weight-limit, complementary--when-foggy, complementary--when-rainy, complementary--when-snowy,
      complementary--when-snowy-or-rainy, complementary--when-wet, complementary--width-limit, complementary--working-days,
      information--airport, information--bicycles-crossing, information--bike-route, information--built-up-area,
      information--bus-lane-straight, information--bus-stop, information--cafe, information--camera, information--camp,
      information--car-pool-lane, information--car-wash, information--caravan-parking, information--caravan-trailer-parking,
      information--cargo-loading-zone, information--central-lane, information--charging-station, information--children,
      information--children-crossing, information--church, information--contraflow-bicycles, information--cycling-two-abreast-permitted,
      information--dead-end, information--dead-end-except-bicycles, information--dead-end-except-bicycles-and-pedestrians,
      information--dead-end-except-pedestrians, information--dead-end-left, information--dead-end-right,
      information--detour-route, information--disabled-persons, information--emergency-exit, information--emergency-facility,
      information--end-of-advisory-maximum-speed-limit, information--end-of-built-up-area, information--end-of-car-pool-lane,
      information--end-of-limited-access-road, information--end-of-living-street, information--end-of-minimum-speed,
      information--end-of-motorway, information--end-of-overtaking-permitted-heavy-good-vehicles, information--end-of-road-works,
      information--end-of-tunnel, information--end-of-two-way-traffic, information--equestrians-permitted,
      information--escape-lane, information--ferry, information--fire-extinguisher, information--food,
      information--gas-station, information--general-directions, information--general-speed-limit-at-city-border,
      information--go-left, information--go-right, information--go-straight, information--go-straight-or-left,
      information--go-straight-or-right, information--go-straight-or-turn-left, information--go-straight-or-turn-right,
      information--hazardous-goods-vehicles-lane, information--height-limit, information--highway-exit,
      information--highway-interstate-route, information--highway-interstate-route/business, information--highway-reference-location,
      information--hiking, information--hospital, information--hurricane-evacuation-route, information--interstate-route,
      information--lane-control-multiple-lanes, information--library, information--limited-access-road,
      information--litter-container, information--living-street, information--lodging, information--minimum-speed-100,
      information--minimum-speed-20, information--minimum-speed-30, information--minimum-speed-40, information--minimum-speed-50,
      information--minimum-speed-60, information--minimum-speed-70, information--minimum-speed-80, information--minimum-speed-90,
      information--motorway, information--motorway-exit-ahead, information--overtaking-allowed-heavy-good-vehicles,
      information--parallel-parking, information--park-and-ride, information--parking, information--parking-with-restrictions,
      information--parking/on-the-pavement, information--pass-on-either-side, information--passenger-loading-zone,
      information--pedestrians-crossing, information--pedestrians-permitted, information--perpendicular-parking,
      information--pharmacy, information--picnic-site, information--playground, information--post-office,
      information--recreational-vehicle-sanitary-station, information--recycle-collection-center, information--rest-area,
      information--road-bump, information--road-skating, information--route-number, information--safety-zone,
      information--shared-path-vehicles-and-motorcycles, information--stairs, information--stop-line,
      information--stop-permitted, information--street-name-one-line, information--telephone, information--telephone-device-for-the-deaf,
      information--toilets, information--toll-station, information--tourism-information, information--tourist-attraction,
      information--traffic-merges-left, information--traffic-merges-right, information--traffic-radio,
      information--trail-crossing, information--trailer-camping, information--train-or-light-rail-station,
      information--tram-bus-stop, information--trams-crossing, information--truck-lane-left, information--truck-parking,
      information--truck-trailer-lane-right, information--truck-trailer-lane-straight, information--trucks-both-ways,
      information--tsunami-evacuation-route, information--tunnel, information--tunnel-ahead, information--turn-left,
      information--turn-left-ahead, information--turn-right, information--turn-right-ahead, information--urban-area,
      information--us-route, information--viewpoint, information--water-protection-zone, information--weight-and-height-limit,
      information--weight-limit, information--wireless-internet, information--workshop, information--youth-hostel,
      regulatory--advisory-maximum-speed-limit, regulatory--all-directions-permitted, regulatory--all-way,
      regulatory--atvs-permitted, regulatory--axle-limit, regulatory--bicycle-lane-left, regulatory--bicycle-parking,
      regulatory--bicycle-street, regulatory--bicycles-and-buses-only, regulatory--bicycles-keep-left,
      regulatory--bicycles-keep-right, regulatory--bicycles-may-pass-red, regulatory--bicycles-may-use-full-lane,
      regulatory--bicycles-only, regulatory--bicycles-only/lane, regulatory--bicycles-push-button, regulatory--bicycles-stop-on-red,
      regulatory--bicycles-wrong-way, regulatory--bicycles-yield-or-use-signal, regulatory--bus-priority-lane,
      regulatory--buses-and-taxi-only, regulatory--buses-only, regulatory--circular-intersection, regulatory--clearway,
      regulatory--cross-only-on-green, regulatory--cross-only-on-pedestrian-signal, regulatory--crosswalk-stop-on-red,
      regulatory--cycling-restriction, regulatory--cyclists-dismount-and-walk, regulatory--detour-left,
      regulatory--detour-right, regulatory--divided-highway-crossing, regulatory--divided-highway-ends,
      regulatory--divided-highway-starts, regulatory--do-not-stop-on-tracks, regulatory--dual-lanes-all-directions-on-left,
      regulatory--dual-lanes-all-directions-on-right, regulatory--dual-lanes-bicyclists-and-pedestrians,
      regulatory--dual-lanes-go-left-or-right, regulatory--dual-lanes-go-straight-on-left, regulatory--dual-lanes-go-straight-on-right,
      regulatory--dual-lanes-turn-left, regulatory--dual-lanes-turn-left-no-u-turn, regulatory--dual-lanes-turn-left-or-straight,
      regulatory--dual-lanes-turn-right, regulatory--dual-lanes-turn-right-or-straight, regulatory--dual-path-bicycles-and-pedestrians,
      regulatory--dual-path-equestrians-and-pedestrians, regulatory--dual-path-equestrians-and-pedestrians-bicycles,
      regulatory--dual-path-pedestrians-and-bicycles, regulatory--dual-path-pedestrians-and-equestrians,
      regulatory--dual-path-pedestrians-bicycles-and-equestrians, regulatory--dual-speed-limits, regulatory--end-of-bicycle-street,
      regulatory--end-of-bicycles-only, regulatory--end-of-bus-and-taxi-only, regulatory--end-of-buses-only,
      regulatory--end-of-clearway, regulatory--end-of-cycling-restriction, regulatory--end-of-dual-path-bicycles-and-pedestrians,
      regulatory--end-of-dual-path-pedestrians-and-bicycles, regulatory--end-of-equestrians-only, regulatory--end-of-low-beam-headlights,
      regulatory--end-of-low-emission-zone, regulatory--end-of-maximum-speed-limit, regulatory--end-of-maximum-speed-limit-100,
      regulatory--end-of-maximum-speed-limit-110, regulatory--end-of-maximum-speed-limit-120, regulatory--end-of-maximum-speed-limit-130,
      regulatory--end-of-maximum-speed-limit-20, regulatory--end-of-maximum-speed-limit-30, regulatory--end-of-maximum-speed-limit-40,
      regulatory--end-of-maximum-speed-limit-50, regulatory--end-of-maximum-speed-limit-60, regulatory--end-of-maximum-speed-limit-70,
      regulatory--end-of-maximum-speed-limit-80, regulatory--end-of-maximum-speed-limit-90, regulatory--end-of-mopeds-and-bicycles-only,
      regulatory--end-of-no-heavy-goods-vehicles, regulatory--end-of-no-horn, regulatory--end-of-no-overtaking,
      regulatory--end-of-no-overtaking-by-heavy-goods-vehicles, regulatory--end-of-no-parking, regulatory--end-of-no-parking-or-stopping,
      regulatory--end-of-no-u-turn, regulatory--end-of-one-way-straight, regulatory--end-of-parking-zone,
      regulatory--end-of-pedestrians-only, regulatory--end-of-priority-road, regulatory--end-of-prohibition,
      regulatory--end-of-reserved-path, regulatory--end-of-shared-path-pedestrians-and-bicycles, regulatory--end-of-snow-chains,
      regulatory--end-of-snowmobiles-only, regulatory--end-of-speed-limit-zone, regulatory--end-of-tractors-only,
      regulatory--end-of-trams-and-buses-only, regulatory--end-of-trams-only, regulatory--end-of-trucks-and-buses-only,
      regulatory--end-of-trucks-only, regulatory--equestrians-only, regulatory--except-railroad-crossing,
      regulatory--give-way-to-bicycles, regulatory--give-way-to-oncoming-traffic, regulatory--go-left-bicycles,
      regulatory--go-right-bicycles, regulatory--go-straight, regulatory--go-straight-bicycles, regulatory--go-straight-or-turn-left,
      regulatory--go-straight-or-turn-right, regulatory--heavy-goods-vehicles-permitted, regulatory--height-limit,
      regulatory--high-beam-headlights, regulatory--horn, regulatory--in-street-pedestrian-crossing, regulatory--keep-left,
      regulatory--keep-right, regulatory--kerbside-zone, regulatory--left-turn-yield-on-green, regulatory--length-limit,
      regulatory--light-rail-divided-highway, regulatory--light-rail-do-not-pass, regulatory--light-rail-only,
      regulatory--look, regulatory--low-beam-headlights, regulatory--low-emission-zone, regulatory--low-speed-vehicle-permitted,
      regulatory--maximum-speed-limit-10, regulatory--maximum-speed-limit-100, regulatory--maximum-speed-limit-110,
      regulatory--maximum-speed-limit-120, regulatory--maximum-speed-limit-130, regulatory--maximum-speed-limit-15,
      regulatory--maximum-speed-limit-20, regulatory--maximum-speed-limit-25, regulatory--maximum-speed-limit-30,
      regulatory--maximum-speed-limit-35, regulatory--maximum-speed-limit-40, regulatory--maximum-speed-limit-45,
      regulatory--maximum-speed-limit-5, regulatory--maximum-speed-limit-50, regulatory--maximum-speed-limit-55,
      regulatory--maximum-speed-limit-60, regulatory--maximum-speed-limit-65, regulatory--maximum-speed-limit-70,
      regulatory--maximum-speed-limit-75, regulatory--maximum-speed-limit-80, regulatory--maximum-speed-limit-85,
      regulatory--maximum-speed-limit-90, regulatory--minimum-safe-distance, regulatory--mopeds-and-bicycles-only,
      regulatory--motorcycles-and-bicycles-only, regulatory--motorcycles-only, regulatory--night-speed-limit,
      regulatory--no-abnormal-vehicles, regulatory--no-atvs, regulatory--no-bicycles, regulatory--no-bicycles-carts-or-hand-carts,
      regulatory--no-bicycles-mopeds-or-motorcycles, regulatory--no-bicycles-or-hand-carts, regulatory--no-bicycles-or-motorcycles,
      regulatory--no-bicycles-tractors-or-carts, regulatory--no-bicycles/plain, regulatory--no-buses,
      regulatory--no-caravan-trailers, regulatory--no-caravans, regulatory--no-cargo-loading, regulatory--no-carts,
      regulatory--no-construction-vehicles, regulatory--no-entry, regulatory--no-equestrians, regulatory--no-go-straight-or-turn-left,
      regulatory--no-go-straight-or-turn-right, regulatory--no-goods-vehicle-trailers, regulatory--no-hand-carts,
      regulatory--no-hand-carts-or-bicycles, regulatory--no-hawkers, regulatory--no-heavy-goods-vehicles,
      regulatory--no-heavy-goods-vehicles-motorcycles-or-bicycles, regulatory--no-heavy-goods-vehicles-or-buses,
      regulatory--no-heavy-goods-vehicles-or-tractors, regulatory--no-heavy-goods-vehicles-or-trailers,
      regulatory--no-heavy-goods-vehicles/plain, regulatory--no-horizontal-turn, regulatory--no-horn,
      regulatory--no-lane-change-to-left, regulatory--no-lane-change-to-right, regulatory--no-learner-drivers,
      regulatory--no-left-or-u-turn, regulatory--no-left-turn, regulatory--no-left-turn-on-red, regulatory--no-low-speed-vehicles,
      regulatory--no-mopeds, regulatory--no-mopeds-or-bicycles, regulatory--no-motor-vehicles, regulatory--no-motor-vehicles-except-motorcycles,
      regulatory--no-motor-vehicles-or-bicycles, regulatory--no-motor-vehicles-or-buses, regulatory--no-motor-vehicles-or-carts,
      regulatory--no-motorcycles, regulatory--no-overtaking, regulatory--no-overtaking-by-heavy-goods-vehicles,
      regulatory--no-overtaking-of-bicycles, regulatory--no-parking, regulatory--no-parking-bicycles-or-motorcycles,
      regulatory--no-parking-bus-stop, regulatory--no-parking-or-no-stopping, regulatory--no-parking/zone,
      regulatory--no-passenger-loading, regulatory--no-pedestrians, regulatory--no-pedestrians-bicycles-animals-or-hand-carts,
      regulatory--no-pedestrians-or-bicycles, regulatory--no-rickshaws, regulatory--no-right-turn, regulatory--no-right-turn-on-red,
      regulatory--no-skaters, regulatory--no-skiing, regulatory--no-snowmobiles, regulatory--no-snowmobiles-or-atvs,
      regulatory--no-stopping, regulatory--no-stopping-on-pavement, regulatory--no-straight-through, regulatory--no-studded-snow-chains,
      regulatory--no-tour-buses, regulatory--no-tractors, regulatory--no-tractors-or-carts, regulatory--no-trailers,
      regulatory--no-tricycles, regulatory--no-tricycles-or-hand-carts, regulatory--no-turn-on-red, regulatory--no-turns,
      regulatory--no-two-stage-right-turn-for-mopeds, regulatory--no-u-turn, regulatory--no-vehicles-carrying-dangerous-goods,
      regulatory--no-vehicles-carrying-dangerous-water-pollutants, regulatory--no-vehicles-carrying-explosives,
      regulatory--no-vehicles-carrying-explosives-or-dangerous-water-pollutants, regulatory--one-way-left,
      regulatory--one-way-left/upright, regulatory--one-way-right, regulatory--one-way-right/upright,
      regulatory--one-way-straight, regulatory--parking-fee-station, regulatory--parking-restrictions,
      regulatory--parking-zone, regulatory--pass-on-either-side, regulatory--pass-with-care, regulatory--pedestrians-bicycles-permitted,
      regulatory--pedestrians-keep-left, regulatory--pedestrians-keep-right, regulatory--pedestrians-only,
      regulatory--pedestrians-only/zone, regulatory--pedestrians-priority-zone, regulatory--pedestrians-push-button,
      regulatory--preferential-lane, regulatory--priority-over-oncoming-vehicles, regulatory--priority-road,
      regulatory--reserved-parking, regulatory--reserved-path, regulatory--reversible-lanes, regulatory--road-closed,
      regulatory--road-closed-to-vehicles, regulatory--roundabout, regulatory--school-crosswalk, regulatory--school-speed-limit,
      regulatory--shared-path-pedestrians-and-bicycles, regulatory--sidewalk-closed, regulatory--slanted-parking,
      regulatory--snow-chains, regulatory--snowmobiles-only, regulatory--snowmobiles-permitted, regulatory--speed-limit-zone,
      regulatory--state-route, regulatory--stop, regulatory--stop-here-on-red-or-flashing-light, regulatory--stop-signals,
      regulatory--tanks-only, regulatory--taxi-only, regulatory--texts, regulatory--toll-pass-only, regulatory--tractors-only,
      regulatory--traffic-signal-photo-enforced, regulatory--trams-and-buses-only, regulatory--trams-only,
      regulatory--triple-lanes, regulatory--triple-lanes-go-straight-center-lane, regulatory--triple-lanes-turn-left-center-lane,
      regulatory--triple-lanes-turn-right-center-lane, regulatory--truck-speed-limit, regulatory--trucks-and-buses-only,
      regulatory--trucks-on-right, regulatory--trucks-only, regulatory--turn-left, regulatory--turn-left-ahead,
      regulatory--turn-left-or-right, regulatory--turn-left-or-u-turn, regulatory--turn-right, regulatory--turn-right-ahead,
      regulatory--turn-right-on-red, regulatory--turning-vehicles-yield-to-pedestrians, regulatory--two-stage-right-turn-for-mopeds,
      regulatory--two-way, regulatory--u-turn, regulatory--use-crosswalk, regulatory--vehicles-carrying-dangerous-goods-only,
      regulatory--vehicles-carrying-dangerous-goods-permitted, regulatory--vehicles-carrying-explosives-only,
      regulatory--vehicles-carrying-hazardous-goods-permitted, regulatory--vehicles-only, regulatory--wear-seat-belt,
      regulatory--weight-limit, regulatory--weight-limit-per-axle, regulatory--weight-limit-per-tandem-axle,
      regulatory--weight-limit-with-trucks, regulatory--width-limit, regulatory--wrong-way, regulatory--yield,
      regulatory--yield-or-stop-for-pedestrians, warning--accident-area, warning--added-lane-from-entering-roadway,
      warning--added-lane-left, warning--added-lane-right, warning--arch-bridge, warning--atv-and-snowmobiles,
      warning--atv-crossing, warning--axle-restriction, warning--bear-crossing, warning--bicycles-caution-on-rail-tracks,
      warning--bicycles-crossing, warning--bollard, warning--bus-stop-ahead, warning--camel-crossing,
      warning--camera, warning--carts, warning--checkpoint, warning--children, warning--closed-lane-in-triple-lanes,
      warning--construction-ahead, warning--crossroads, warning--crossroads-with-priority-to-the-right,
      warning--curve-left, warning--curve-right, warning--dangerous-crosswinds-left, warning--dangerous-crosswinds-right,
      warning--dead-end, warning--dead-end-go-left, warning--dead-end-go-right, warning--descent-or-climbing-lanes-in-triple-lanes,
      warning--detour-ahead, warning--dip, warning--disabled-persons-crossing, warning--divided-highway,
      warning--divided-highway-ends, warning--divided-highway-on-left, warning--divided-highway-on-right,
      warning--divided-highway-to-left, warning--divided-highway-to-right, warning--domestic-animals,
      warning--double-curve-first-left, warning--double-curve-first-right, warning--double-descent, warning--double-reverse-curve-left,
      warning--double-reverse-curve-right, warning--double-side-roads-left, warning--double-side-roads-right,
      warning--double-turn-first-left, warning--double-turn-first-right, warning--dual-lanes-all-directions-on-left,
      warning--dual-lanes-all-directions-on-right, warning--dual-lanes-go-straight-or-turn-left, warning--dual-lanes-go-straight-or-turn-right,
      warning--dual-lanes-left-turn, warning--dual-lanes-left-turn-or-go-straight, warning--dual-lanes-right-turn,
      warning--dual-lanes-right-turn-or-go-straight, warning--dual-lanes-turn-left, warning--dual-lanes-turn-left-or-right,
      warning--dual-lanes-turn-right, warning--dual-path-cyclists-and-pedestrians, warning--electricity,
      warning--elephant-crossing, warning--emergency-vehicles, warning--emu-crossing, warning--entering-roadway-merge,
      warning--equestrians-crossing, warning--expressway, warning--falling-rocks-or-debris-left, warning--falling-rocks-or-debris-right,
      warning--ferry, warning--flaggers-in-road, warning--foggy-road, warning--ford, warning--forest,
      warning--fresh-oil, warning--frog-crossing, warning--gate, warning--gate-left, warning--gate-right,
      warning--go-left, warning--go-right, warning--golf-carts-crossing, warning--hairpin-curve-left,
      warning--hairpin-curve-right, warning--height-restriction, warning--horizontal-alignment-left, warning--horizontal-alignment-right,
      warning--horse-crossing, warning--icy-road, warning--junction-with-a-side-road-acute-left, warning--junction-with-a-side-road-acute-right,
      warning--junction-with-a-side-road-perpendicular-left, warning--junction-with-a-side-road-perpendicular-right,
      warning--kangaloo-crossing, warning--keep-distance, warning--keep-left, warning--keep-right, warning--kiwi-crossing,
      warning--koala-crossing, warning--lane-closed-in-dual-lanes-left, warning--lane-closed-in-dual-lanes-right,
      warning--length-restriction, warning--light-rail-transit-vehicles, warning--logging-vehicles, warning--loop-270-degree,
      warning--loop-pretzel, warning--loose-road-surface, warning--low-flying-aircraft, warning--low-ground-clearance,
      warning--monkey-crossing, warning--motorcycles-crossing, warning--narrow-bridge, warning--no-passing-zone,
      warning--occupied-lanes, warning--offset-roads, warning--opening-or-swing-bridge, warning--other-danger,
      warning--panda-crossing, warning--pass-left-or-right, warning--pavement-ahead, warning--pavement-ends,
      warning--pedestrians-crossing, warning--playground, warning--polar-bear-crossing, warning--quay-or-river-bank,
      warning--rabbit-crossing, warning--raccoon-crossing, warning--railroad-crossing, warning--railroad-crossing-with-barriers,
      warning--railroad-crossing-without-barriers, warning--railroad-crossing/crossbuck, warning--railroad-intersection,
      warning--ramp-closed, warning--reduced-maximum-speed-limit, warning--reserved-lane, warning--reversible-lanes,
      warning--rickshaws-crossing, warning--road-blocks, warning--road-bump, warning--road-bump-with-speed-limit,
      warning--road-closed, warning--road-narrows, warning--road-narrows-left, warning--road-narrows-left-ahead,
      warning--road-narrows-right, warning--road-narrows-right-ahead, warning--road-toll-ahead, warning--road-widens,
      warning--road-widens-left, warning--road-widens-right, warning--roadworks, warning--roundabout,
      warning--ruts, warning--school-zone, warning--severe-weather, warning--shared-lane-motorcycles-bicycles,
      warning--sharp-turn, warning--shoulder-drop-off, warning--single-reverse-curve, warning--skewed-t-roads-left,
      warning--skewed-t-roads-right, warning--skiers, warning--slippery-bicycles, warning--slippery-motorcycles,
      warning--slippery-road-surface, warning--slow, warning--snow-tractors, warning--snowmobiles, warning--snowmobiles-and-others,
      warning--soft-road-surface, warning--soft-shoulder, warning--speed-camera, warning--steep-ascent,
      warning--steep-ascent-and-descent, warning--steep-descent, warning--stop-ahead, warning--t-roads,
      warning--tanks-crossing, warning--texts, warning--towing, warning--tractors, warning--traffic-merges-at-signalized-intersections,
      warning--traffic-merges-left, warning--traffic-merges-left-and-right, warning--traffic-merges-left-buses,
      warning--traffic-merges-right, warning--traffic-merges-right-buses, warning--traffic-queues-likely,
      warning--traffic-signals, warning--trail-crossing, warning--trams-crossing, warning--triple-curve-left,
      warning--triple-curve-right, warning--triple-lanes-left-turn, warning--triple-lanes-left-turn-or-go-straight,
      warning--triple-lanes-right-turn, warning--triple-lanes-right-turn-or-go-straight, warning--triple-lanes-with-directions,
      warning--triple-reverse-curve-left, warning--triple-reverse-curve-right, warning--trucks-crossing,
      warning--trucks-rollover, warning--tunnel, warning--turn-left, warning--turn-left-or-right, warning--turn-right,
      warning--two-way-traffic, warning--u-turn, warning--uneven-road, warning--vehicles-and-others, warning--vehicles-crossing,
      warning--village, warning--weight-limit, warning--weight-limit-per-tandem-axle, warning--width-restriction,
      warning--wild-animals, warning--winding-road-first-left, warning--winding-road-first-right, warning--wombat-crossing,
      warning--y-roads, warning--yield-ahead]
    checks: [traffic_light]
families:
  vienna: [complementary--priority-route-at-intersection, information--bicycles-crossing, information--built-up-area,
    information--camera, information--children, information--dead-end, information--dead-end-left, information--dead-end-right,
    information--end-of-built-up-area, information--end-of-limited-access-road, information--end-of-living-street,
    information--end-of-motorway, information--limited-access-road, information--living-street, information--minimum-speed-70,
    information--minimum-speed-80, information--motorway, information--motorway-exit-ahead, information--road-bump,
    information--tram-bus-stop, information--tunnel, regulatory--bicycles-and-buses-only, regulatory--detour-left,
    regulatory--dual-path-bicycles-and-pedestrians, regulatory--dual-path-pedestrians-and-bicycles, regulatory--end-of-bicycles-only,
    regulatory--end-of-buses-only, regulatory--end-of-maximum-speed-limit-100, regulatory--end-of-maximum-speed-limit-110,
    regulatory--end-of-maximum-speed-limit-120, regulatory--end-of-maximum-speed-limit-130, regulatory--end-of-maximum-speed-limit-30,
    regulatory--end-of-maximum-speed-limit-40, regulatory--end-of-maximum-speed-limit-50, regulatory--end-of-maximum-speed-limit-60,
    regulatory--end-of-maximum-speed-limit-70, regulatory--end-of-maximum-speed-limit-80, regulatory--end-of-maximum-speed-limit-90,
    regulatory--end-of-no-overtaking, regulatory--end-of-no-overtaking-by-heavy-goods-vehicles, regulatory--end-of-no-parking,
    regulatory--end-of-parking-zone, regulatory--end-of-pedestrians-only, regulatory--end-of-priority-road,
    regulatory--end-of-prohibition, regulatory--end-of-shared-path-pedestrians-and-bicycles, regulatory--end-of-speed-limit-zone,
    regulatory--equestrians-only, regulatory--give-way-to-oncoming-traffic, regulatory--height-limit,
    regulatory--length-limit, regulatory--low-beam-headlights, regulatory--maximum-speed-limit-130, regulatory--minimum-safe-distance,
    regulatory--motorcycles-only, regulatory--no-buses, regulatory--no-carts, regulatory--no-horn, regulatory--no-overtaking-by-heavy-goods-vehicles,
    regulatory--no-pedestrians-or-bicycles, regulatory--no-tractors, regulatory--no-trailers, regulatory--no-vehicles-carrying-dangerous-water-pollutants,
    regulatory--no-vehicles-carrying-explosives, regulatory--pass-on-either-side, regulatory--pedestrians-only,
    regulatory--priority-over-oncoming-vehicles, regulatory--priority-road, regulatory--road-closed-to-vehicles,
    regulatory--shared-path-pedestrians-and-bicycles, regulatory--snow-chains, regulatory--speed-limit-zone,
    regulatory--stop-signals, regulatory--trams-only, regulatory--trucks-only, regulatory--width-limit,
    warning--camera, warning--crossroads-with-priority-to-the-right, warning--elephant-crossing, warning--foggy-road,
    warning--ford, warning--icy-road]
  mutcd: [complementary--both-directions, complementary--keep-left, complementary--keep-right, complementary--maximum-speed-limit-10,
    complementary--maximum-speed-limit-15, complementary--maximum-speed-limit-20, complementary--maximum-speed-limit-25,
    complementary--maximum-speed-limit-30, complementary--maximum-speed-limit-35, complementary--maximum-speed-limit-40,
    complementary--maximum-speed-limit-45, complementary--maximum-speed-limit-50, complementary--maximum-speed-limit-55,
    complementary--one-direction-left, information--highway-exit, information--highway-interstate-route,
    information--interstate-route, information--rest-area, regulatory--all-way, regulatory--bicycle-parking,
    regulatory--dual-lanes-go-left-or-right, regulatory--dual-lanes-go-straight-on-left, regulatory--dual-lanes-go-straight-on-right,
    regulatory--dual-lanes-turn-left, regulatory--dual-lanes-turn-left-or-straight, regulatory--dual-lanes-turn-right-or-straight,
    regulatory--in-street-pedestrian-crossing, regulatory--left-turn-yield-on-green, regulatory--maximum-speed-limit-55,
    regulatory--maximum-speed-limit-65, regulatory--maximum-speed-limit-75, regulatory--maximum-speed-limit-85,
    regulatory--no-left-or-u-turn, regulatory--no-parking-or-no-stopping, regulatory--no-right-turn-on-red,
    regulatory--no-turn-on-red, regulatory--parking-restrictions, regulatory--pass-with-care, regulatory--reserved-parking,
    regulatory--reversible-lanes, regulatory--state-route, regulatory--stop-here-on-red-or-flashing-light,
    regulatory--traffic-signal-photo-enforced, regulatory--turning-vehicles-yield-to-pedestrians, regulatory--wrong-way,
    warning--added-lane-left, warning--added-lane-right, warning--bear-crossing, warning--bus-stop-ahead,
    warning--construction-ahead, warning--dead-end, warning--detour-ahead, warning--double-reverse-curve-left,
    warning--double-reverse-curve-right, warning--double-turn-first-left, warning--double-turn-first-right,
    warning--emergency-vehicles, warning--golf-carts-crossing, warning--horizontal-alignment-left, warning--horizontal-alignment-right,
    warning--junction-with-a-side-road-acute-left, warning--junction-with-a-side-road-acute-right, warning--kangaloo-crossing,
    warning--keep-left, warning--keep-right, warning--loop-270-degree, warning--motorcycles-crossing,
    warning--no-passing-zone, warning--playground, warning--railroad-intersection, warning--reduced-maximum-speed-limit,
    warning--slow, warning--texts, warning--trucks-crossing, warning--trucks-rollover, warning--turn-left-or-right]
training:
  steps_by_round: [3050, 6750]
  temperature: 0.96
  sources:
    gtsdb:
      what: German Traffic Sign Detection Benchmark (Houben et al. 2013), frames 0 to 599
      from: https://github.com/yedek9118/test-darknet
      commit: 2c0cf90439fb06a44ebf3530841ccc7538b256b8
      terms: public benchmark; cite the paper
    gtsdb-labels:
      what: GTSDB's boxes and classes
      from: https://github.com/ZucchiniTang/GTSDB-convert-PASCAL-VOC-xml-format
      commit: 10170f23e1bf1b63e91ec69c476107016a2f34e4
      terms: as GTSDB
    gtsrb:
      what: German Traffic Sign Recognition Benchmark (Stallkamp et al. 2011), training part
      from: https://github.com/bazylhorsey/gtsrb
      commit: 90339adc92e013e053a7f5903f5c4af954266dc7
      terms: free to use; cite the paper
    street-signs:
      what: 877 street photos with boxed signs and lights
      from: https://github.com/MuratOzc/traffic-sign-recognition-using-deep-learning
      commit: e680f0da76e08b166607d01f18db7d1687f1c7bb
      terms: CC0
    indonesia:
      what: Indonesian signs in scenes (Roboflow's "road signs", version 2)
      from: https://github.com/hand240503/Yolov8-road-sign-detection
      commit: 0086216a965c10d10f017c0d315c753f075e7195
      terms: CC BY 4.0
    rtk:
      what: Road Traversing Knowledge, with its authors' masks of road, paint, potholes and cracks
      from: https://github.com/ardX/Road-surface-detection-and-differentiation-considering-surface-damages
      commit: 1b7a1ab285bc5212bd9f5daf7e8956101aff1fb2
      terms: CC BY
    austin:
      what: UT Austin Road Dataset, night frames; the pictures only
      from: https://github.com/rbhdsks/UT_Austin_Road_Dataset
      commit: 7331817f841f6b6f78ca14741954e4eb63ea2895
      terms: CC BY 4.0
    roads:
      what: Roboflow's "road_segmentationv1.1"; the pictures only
      from: https://github.com/MakrooOwais/UNET_Road_Segmentation
      commit: a62ec540fd3b0b181946ecb72933d902e5ad9137
      terms: CC BY 4.0
    seoul:
      what: Roboflow's "Traffic Light Seoul", version 3; 96 dashcam frames with boxed lights
      from: https://github.com/TemKm/Traffic-Light-Regonition
      commit: 2606669b724b2f6ff3fb7542563433b38dd51628
      terms: public domain
    driveai:
      what: drive.ai's 120 sample frames of American town streets
      from: https://github.com/enggen/Deep-Learning-Coursera
      commit: 1407e19c98833d2686a0748db26b594f3102301e
      terms: CC BY 4.0
    udacity:
      what: Udacity's frames of an American country road in hard shade
      from: https://github.com/peikexin9/deepxplore
      commit: 7ab6a0246c9244195f11ce37ed60b35a1132208e
      terms: MIT
    bits:
      what: BITSAuto's unmarked roads with kerbs and dappled shade; the pictures only
      from: https://github.com/DragonNebula2004/BITSAuto-Project
      commit: 68115aa24fa1911ae454a1c5149361eaa0df64bb
      terms: CC BY 4.0
    official:
      what: The official faces of Germany, Austria, Belgium, France, Poland, Brazil, Canada and Australia,
        as drawn on Wikimedia Commons; the drawings only
      from: https://github.com/osmberlin/osm-traffic-sign-tool
      commit: 8721afe776d29c0e196ad173b5d424df41534d48
      terms: official designs, mostly in the public domain; Commons gives some drawings, many of the French
        among them, a Creative Commons licence, and each file's page is unchecked
    mutcd:
      what: The faces of the US Manual on Uniform Traffic Control Devices; the federal ones only
      from: https://github.com/Connor-Tluck/MUTCD_Sign_Viewer
      commit: 8c40e42d35bca78a7cd2fbd2e22f5269ec2ae0b7
      terms: public domain
    resnet18:
      what: ResNet-18, trained on ImageNet (Wightman et al. 2021)
      from: https://huggingface.co/timm/resnet18.a1_in1k
      terms: Apache-2.0
    faces:
      what: Mapillary's sign faces and logos, as SVG
      from: the npm package @rapideditor/mapillary_sprite_source, version 1.8.0
      terms: MIT
    teacher:
      what: road-segmentation-adas-0001, by which the road, kerb and paint of every source but rtk are
        model-labelled; and YOLOX-nano, by which vehicles and people are
      from: Intel's Open Model Zoo, and https://github.com/Megvii-BaseDetection/YOLOX
      terms: Apache-2.0
scores:
  columns: [crops, clean, darkened, blurred, compressed, misnamed]
  by_country:
    with_real_pictures_in_training:
      DE: [690, 0.99, 0.98, 0.93, 0.88, 0.0]
      ID: [90, 0.97, 0.97, 0.97, 0.97, 0.0]
      mixed: [89, 1.0, 0.99, 0.97, 0.98, 0.0]
    with_none:
      BR: [16, 1.0, 1.0, 0.81, 0.88, 0.0]
      ID: [409, 0.79, 0.8, 0.8, 0.78, 0.09]
      IN: [2, 0.5, 0.5, 0.5, 0.5, 0.5]
      KR: [23, 0.87, 0.83, 0.7, 0.7, 0.13]
      US: [58, 0.78, 0.74, 0.6, 0.72, 0.1]
  by_type:
    complementary--one-direction-right: [1, 1.0, 1.0, 1.0, 1.0, 0.0]
    complementary--texts: [4, 0.5, 0.5, 0.25, 0.25, 0.0]
    complementary--time-restrictions: [2, 1.0, 1.0, 1.0, 0.5, 0.0]
    complementary--tractors: [1, 0.0, 0.0, 0.0, 0.0, 0.0]
    complementary--trams: [1, 0.0, 0.0, 0.0, 0.0, 0.0]
    complementary--trucks-buses-trailers: [1, 1.0, 1.0, 0.0, 1.0, 0.0]
    complementary--when-wet: [4, 1.0, 1.0, 1.0, 1.0, 0.0]
    information--bus-stop: [105, 0.61, 0.63, 0.64, 0.58, 0.26]
    information--dead-end: [1, 1.0, 1.0, 1.0, 1.0, 0.0]
    information--general-directions: [13, 0.85, 0.77, 0.77, 0.77, 0.08]
    information--highway-interstate-route: [1, 0.0, 0.0, 0.0, 0.0, 1.0]
    information--hospital: [1, 0.0, 0.0, 0.0, 0.0, 1.0]
    information--lane-control-multiple-lanes: [1, 0.0, 0.0, 0.0, 0.0, 0.0]
    information--parking: [75, 0.96, 0.96, 0.95, 0.96, 0.0]
    information--pedestrians-crossing: [31, 1.0, 1.0, 0.94, 0.9, 0.0]
    information--route-number: [1, 1.0, 1.0, 1.0, 0.0, 0.0]
    information--street-name-one-line: [5, 0.4, 0.0, 0.4, 0.2, 0.2]
    regulatory--bicycles-only: [1, 1.0, 1.0, 1.0, 1.0, 0.0]
    regulatory--end-of-maximum-speed-limit-80: [12, 0.92, 1.0, 0.92, 1.0, 0.0]
    regulatory--end-of-no-overtaking: [6, 1.0, 1.0, 1.0, 1.0, 0.0]
    regulatory--end-of-no-overtaking-by-heavy-goods-vehicles: [6, 1.0, 1.0, 0.83, 1.0, 0.0]
    regulatory--end-of-prohibition: [6, 1.0, 1.0, 1.0, 0.83, 0.0]
    regulatory--go-straight: [20, 1.0, 1.0, 0.95, 1.0, 0.0]
    regulatory--go-straight-or-turn-left: [6, 1.0, 1.0, 1.0, 0.83, 0.0]
    regulatory--go-straight-or-turn-right: [6, 1.0, 1.0, 1.0, 1.0, 0.0]
    regulatory--keep-left: [7, 1.0, 1.0, 1.0, 1.0, 0.0]
    regulatory--keep-right: [36, 1.0, 1.0, 1.0, 1.0, 0.0]
    regulatory--maximum-speed-limit-100: [29, 1.0, 1.0, 0.97, 0.9, 0.0]
    regulatory--maximum-speed-limit-120: [26, 1.0, 0.88, 0.77, 0.73, 0.0]
    regulatory--maximum-speed-limit-20: [6, 1.0, 1.0, 0.67, 0.83, 0.0]
    regulatory--maximum-speed-limit-30: [39, 0.97, 0.97, 0.87, 0.72, 0.03]
    regulatory--maximum-speed-limit-35: [2, 1.0, 1.0, 1.0, 0.5, 0.0]
    regulatory--maximum-speed-limit-40: [15, 1.0, 1.0, 1.0, 1.0, 0.0]
    regulatory--maximum-speed-limit-45: [5, 1.0, 1.0, 1.0, 1.0, 0.0]
    regulatory--maximum-speed-limit-5: [1, 1.0, 1.0, 1.0, 1.0, 0.0]
    regulatory--maximum-speed-limit-50: [42, 0.98, 1.0, 0.88, 0.93, 0.0]
    regulatory--maximum-speed-limit-60: [33, 1.0, 0.97, 0.94, 0.94, 0.0]
    regulatory--maximum-speed-limit-70: [33, 1.0, 0.97, 0.76, 0.73, 0.0]
    regulatory--maximum-speed-limit-80: [42, 0.98, 0.95, 0.93, 0.81, 0.02]
    regulatory--maximum-speed-limit-90: [5, 1.0, 1.0, 1.0, 1.0, 0.0]
    regulatory--no-entry: [21, 1.0, 1.0, 1.0, 0.9, 0.0]
    regulatory--no-heavy-goods-vehicles: [7, 1.0, 1.0, 1.0, 0.71, 0.0]
    regulatory--no-left-turn: [2, 0.5, 0.5, 0.5, 0.5, 0.5]
    regulatory--no-overtaking: [29, 1.0, 0.97, 0.83, 0.83, 0.0]
    regulatory--no-overtaking-by-heavy-goods-vehicles: [35, 1.0, 1.0, 1.0, 1.0, 0.0]
    regulatory--no-parking: [1, 0.0, 0.0, 0.0, 0.0, 0.0]
    regulatory--no-parking-or-no-stopping: [2, 0.5, 0.5, 0.0, 0.5, 0.5]
    regulatory--no-right-turn: [1, 1.0, 1.0, 1.0, 1.0, 0.0]
    regulatory--no-u-turn: [3, 1.0, 1.0, 0.0, 1.0, 0.0]
    regulatory--one-way-right: [1, 1.0, 1.0, 1.0, 1.0, 0.0]
    regulatory--pass-on-either-side: [9, 1.0, 1.0, 1.0, 1.0, 0.0]
    regulatory--priority-road: [33, 1.0, 1.0, 1.0, 0.82, 0.0]
    regulatory--road-closed-to-vehicles: [13, 1.0, 1.0, 1.0, 1.0, 0.0]
    regulatory--roundabout: [7, 1.0, 1.0, 1.0, 0.86, 0.0]
    regulatory--stop: [28, 1.0, 0.96, 0.96, 1.0, 0.0]
    regulatory--stop-here-on-red-or-flashing-light: [3, 0.33, 0.33, 0.33, 1.0, 0.33]
    regulatory--texts: [3, 1.0, 0.67, 0.33, 0.67, 0.0]
    regulatory--triple-lanes: [1, 0.0, 0.0, 0.0, 0.0, 0.0]
    regulatory--turn-left-ahead: [6, 1.0, 1.0, 1.0, 1.0, 0.0]
    regulatory--turn-right-ahead: [14, 1.0, 1.0, 1.0, 1.0, 0.0]
    regulatory--u-turn: [104, 0.83, 0.84, 0.82, 0.83, 0.04]
    regulatory--yield: [35, 0.97, 0.97, 1.0, 0.91, 0.03]
    warning--bicycles-crossing: [9, 0.89, 0.89, 0.89, 0.89, 0.0]
    warning--children: [6, 1.0, 1.0, 0.83, 1.0, 0.0]
    warning--crossroads: [22, 1.0, 1.0, 1.0, 1.0, 0.0]
    warning--curve-left: [7, 1.0, 1.0, 0.86, 1.0, 0.0]
    warning--curve-right: [6, 1.0, 1.0, 1.0, 0.83, 0.0]
    warning--double-curve-first-left: [6, 1.0, 1.0, 0.67, 0.83, 0.0]
    warning--icy-road: [6, 1.0, 1.0, 1.0, 0.83, 0.0]
    warning--junction-with-a-side-road-perpendicular-left: [102, 0.89, 0.89, 0.89, 0.87, 0.0]
    warning--narrow-bridge: [2, 1.0, 1.0, 1.0, 1.0, 0.0]
    warning--other-danger: [22, 1.0, 0.91, 1.0, 0.82, 0.0]
    warning--pedestrians-crossing: [12, 1.0, 1.0, 0.83, 0.75, 0.0]
    warning--railroad-crossing: [1, 1.0, 1.0, 1.0, 1.0, 0.0]
    warning--railroad-crossing-with-barriers: [102, 0.85, 0.85, 0.85, 0.84, 0.05]
    warning--road-bump: [2, 1.0, 1.0, 0.5, 1.0, 0.0]
    warning--road-narrows-right: [7, 1.0, 1.0, 1.0, 1.0, 0.0]
    warning--roadworks: [27, 1.0, 1.0, 0.96, 1.0, 0.0]
    warning--school-zone: [2, 0.5, 1.0, 0.5, 0.5, 0.0]
    warning--slippery-road-surface: [7, 1.0, 1.0, 1.0, 1.0, 0.0]
    warning--stop-ahead: [1, 1.0, 1.0, 0.0, 1.0, 0.0]
    warning--texts: [3, 1.0, 1.0, 1.0, 1.0, 0.0]
    warning--traffic-signals: [13, 1.0, 0.92, 0.85, 0.69, 0.0]
    warning--turn-right: [2, 1.0, 1.0, 1.0, 1.0, 0.0]
    warning--two-way-traffic: [2, 1.0, 1.0, 0.5, 1.0, 0.0]
    warning--uneven-road: [6, 1.0, 1.0, 1.0, 1.0, 0.0]
    warning--wild-animals: [12, 1.0, 1.0, 1.0, 0.83, 0.0]
  calibration_with_none:
    columns: [crops, stated, right]
    0 to 0.5: [233, 0.33, 0.48]
    0.5 to 0.7: [307, 0.61, 0.72]
    0.7 to 0.9: [487, 0.81, 0.85]
    0.9 to 0.99: [817, 0.96, 0.96]
    0.99 to 1: [188, 0.99, 0.98]
  never_tested_on_real_pictures:
    complementary: [accident-area, advisory-exit-or-ramp-speed, bicycles, bicycles-and-pedestrians-detour,
      bicycles-turn-right, bike-route, both-directions, buses, buses-and-trucks, camera, caravan-trailers,
      caravans, carts, chevron-left, chevron-right, dangerous-or-pollutant-good, dead-end, disabled-persons,
      distance, electric-vehicles, end-of-road-marker, end-of-road-works, equestrians, except-bicycles,
      except-buses, except-carts, except-motorcycles, except-polluting-level-green, except-polluting-level-green-yellow,
      except-polluting-level-green-yellow-red, except-tractors, except-trailers, except-trains, except-trams,
      except-trucks, except-vehicles, go-left, go-right, go-straight, go-straight-or-turn-left, go-straight-or-turn-right,
      height-limit, including-bicycles-and-motorcycles, including-buses-vehicles, keep-left, keep-right,
      lane-control, maximum-speed-limit-10, maximum-speed-limit-15, maximum-speed-limit-20, maximum-speed-limit-25,
      maximum-speed-limit-30, maximum-speed-limit-35, maximum-speed-limit-40, maximum-speed-limit-45,
      maximum-speed-limit-50, maximum-speed-limit-55, maximum-speed-limit-60, maximum-speed-limit-65,
      maximum-speed-limit-70, maximum-speed-limit-80, motorcycles, number-of-tracks, object-marker, obstacle-delineator,
      one-direction-left, pass-left, pass-right, pedestrians, pedestrians-left, pedestrians-right, playground,
      priority-route-at-intersection, railroad, railroad-countdown, restriction-in-both-directions, roundabout-go-left,
      roundabout-go-right, roundabout-go-straight, snow, snowmobiles, soft-shoulder, steep-ascent, steep-descent,
      this-lane, tow-away-zone, traffic-queues, trailers, trains, trees, trucks, trucks-and-trailers,
      trucks-go-left, trucks-go-left-ahead, trucks-go-right, trucks-go-right-ahead, trucks-go-straight,
      trucks-turn-left, trucks-turn-right, turn-left, turn-right, two-way-traffic, vehicles, vehicles-or-buses,
      weekends-or-holidays, weight-limit, when-foggy, when-rainy, when-snowy, when-snowy-or-rainy, width-limit,
      working-days]
    information: [airport, bicycles-crossing, bike-route, built-up-area, bus-lane-straight, cafe, camera,
      camp, car-pool-lane, car-wash, caravan-parking, caravan-trailer-parking, cargo-loading-zone, central-lane,
      charging-station, children, children-crossing, church, contraflow-bicycles, cycling-two-abreast-permitted,
      dead-end-except-bicycles, dead-end-except-bicycles-and-pedestrians, dead-end-except-pedestrians,
      dead-end-left, dead-end-right, detour-route, disabled-persons, emergency-exit, emergency-facility,
      end-of-advisory-maximum-speed-limit, end-of-built-up-area, end-of-car-pool-lane, end-of-limited-access-road,
      end-of-living-street, end-of-minimum-speed, end-of-motorway, end-of-overtaking-permitted-heavy-good-vehicles,
      end-of-road-works, end-of-tunnel, end-of-two-way-traffic, equestrians-permitted, escape-lane, ferry,
      fire-extinguisher, food, gas-station, general-speed-limit-at-city-border, go-left, go-right, go-straight,
      go-straight-or-left, go-straight-or-right, go-straight-or-turn-left, go-straight-or-turn-right,
      hazardous-goods-vehicles-lane, height-limit, highway-exit, highway-reference-location, hiking, hurricane-evacuation-route,
      interstate-route, library, limited-access-road, litter-container, living-street, lodging, minimum-speed-100,
      minimum-speed-20, minimum-speed-30, minimum-speed-40, minimum-speed-50, minimum-speed-60, minimum-speed-70,
      minimum-speed-80, minimum-speed-90, motorway, motorway-exit-ahead, overtaking-allowed-heavy-good-vehicles,
      parallel-parking, park-and-ride, parking-with-restrictions, pass-on-either-side, passenger-loading-zone,
      pedestrians-permitted, perpendicular-parking, pharmacy, picnic-site, playground, post-office, recreational-vehicle-sanitary-station,
      recycle-collection-center, rest-area, road-bump, road-skating, safety-zone, shared-path-vehicles-and-motorcycles,
      stairs, stop-line, stop-permitted, telephone, telephone-device-for-the-deaf, toilets, toll-station,
      tourism-information, tourist-attraction, traffic-merges-left, traffic-merges-right, traffic-radio,
      trail-crossing, trailer-camping, train-or-light-rail-station, tram-bus-stop, trams-crossing, truck-lane-left,
      truck-parking, truck-trailer-lane-right, truck-trailer-lane-straight, trucks-both-ways, tsunami-evacuation-route,
      tunnel, tunnel-ahead, turn-left, turn-left-ahead, turn-right, turn-right-ahead, urban-area, us-route,
      viewpoint, water-protection-zone, weight-and-height-limit, weight-limit, wireless-internet, workshop,
      youth-hostel]
    regulatory: [advisory-maximum-speed-limit, all-directions-permitted, all-way, atvs-permitted, axle-limit,
      bicycle-lane-left, bicycle-parking, bicycle-street, bicycles-and-buses-only, bicycles-keep-left,
      bicycles-keep-right, bicycles-may-pass-red, bicycles-may-use-full-lane, bicycles-push-button, bicycles-stop-on-red,
      bicycles-wrong-way, bicycles-yield-or-use-signal, bus-priority-lane, buses-and-taxi-only, buses-only,
      circular-intersection, clearway, cross-only-on-green, cross-only-on-pedestrian-signal, crosswalk-stop-on-red,
      cycling-restriction, cyclists-dismount-and-walk, detour-left, detour-right, divided-highway-crossing,
      divided-highway-ends, divided-highway-starts, do-not-stop-on-tracks, dual-lanes-all-directions-on-left,
      dual-lanes-all-directions-on-right, dual-lanes-bicyclists-and-pedestrians, dual-lanes-go-left-or-right,
      dual-lanes-go-straight-on-left, dual-lanes-go-straight-on-right, dual-lanes-turn-left, dual-lanes-turn-left-no-u-turn,
      dual-lanes-turn-left-or-straight, dual-lanes-turn-right, dual-lanes-turn-right-or-straight, dual-path-bicycles-and-pedestrians,
      dual-path-equestrians-and-pedestrians, dual-path-equestrians-and-pedestrians-bicycles, dual-path-pedestrians-and-bicycles,
      dual-path-pedestrians-and-equestrians, dual-path-pedestrians-bicycles-and-equestrians, dual-speed-limits,
      end-of-bicycle-street, end-of-bicycles-only, end-of-bus-and-taxi-only, end-of-buses-only, end-of-clearway,
      end-of-cycling-restriction, end-of-dual-path-bicycles-and-pedestrians, end-of-dual-path-pedestrians-and-bicycles,
      end-of-equestrians-only, end-of-low-beam-headlights, end-of-low-emission-zone, end-of-maximum-speed-limit,
      end-of-maximum-speed-limit-100, end-of-maximum-speed-limit-110, end-of-maximum-speed-limit-120,
      end-of-maximum-speed-limit-130, end-of-maximum-speed-limit-20, end-of-maximum-speed-limit-30, end-of-maximum-speed-limit-40,
      end-of-maximum-speed-limit-50, end-of-maximum-speed-limit-60, end-of-maximum-speed-limit-70, end-of-maximum-speed-limit-90,
      end-of-mopeds-and-bicycles-only, end-of-no-heavy-goods-vehicles, end-of-no-horn, end-of-no-parking,
      end-of-no-parking-or-stopping, end-of-no-u-turn, end-of-one-way-straight, end-of-parking-zone, end-of-pedestrians-only,
      end-of-priority-road, end-of-reserved-path, end-of-shared-path-pedestrians-and-bicycles, end-of-snow-chains,
      end-of-snowmobiles-only, end-of-speed-limit-zone, end-of-tractors-only, end-of-trams-and-buses-only,
      end-of-trams-only, end-of-trucks-and-buses-only, end-of-trucks-only, equestrians-only, except-railroad-crossing,
      give-way-to-bicycles, give-way-to-oncoming-traffic, go-left-bicycles, go-right-bicycles, go-straight-bicycles,
      heavy-goods-vehicles-permitted, height-limit, high-beam-headlights, horn, in-street-pedestrian-crossing,
      kerbside-zone, left-turn-yield-on-green, length-limit, light-rail-divided-highway, light-rail-do-not-pass,
      light-rail-only, look, low-beam-headlights, low-emission-zone, low-speed-vehicle-permitted, maximum-speed-limit-10,
      maximum-speed-limit-110, maximum-speed-limit-130, maximum-speed-limit-15, maximum-speed-limit-25,
      maximum-speed-limit-55, maximum-speed-limit-65, maximum-speed-limit-75, maximum-speed-limit-85,
      minimum-safe-distance, mopeds-and-bicycles-only, motorcycles-and-bicycles-only, motorcycles-only,
      night-speed-limit, no-abnormal-vehicles, no-atvs, no-bicycles, no-bicycles-carts-or-hand-carts,
      no-bicycles-mopeds-or-motorcycles, no-bicycles-or-hand-carts, no-bicycles-or-motorcycles, no-bicycles-tractors-or-carts,
      no-buses, no-caravan-trailers, no-caravans, no-cargo-loading, no-carts, no-construction-vehicles,
      no-equestrians, no-go-straight-or-turn-left, no-go-straight-or-turn-right, no-goods-vehicle-trailers,
      no-hand-carts, no-hand-carts-or-bicycles, no-hawkers, no-heavy-goods-vehicles-motorcycles-or-bicycles,
      no-heavy-goods-vehicles-or-buses, no-heavy-goods-vehicles-or-tractors, no-heavy-goods-vehicles-or-trailers,
      no-horizontal-turn, no-horn, no-lane-change-to-left, no-lane-change-to-right, no-learner-drivers,
      no-left-or-u-turn, no-left-turn-on-red, no-low-speed-vehicles, no-mopeds, no-mopeds-or-bicycles,
      no-motor-vehicles, no-motor-vehicles-except-motorcycles, no-motor-vehicles-or-bicycles, no-motor-vehicles-or-buses,
      no-motor-vehicles-or-carts, no-motorcycles, no-overtaking-of-bicycles, no-parking-bicycles-or-motorcycles,
      no-parking-bus-stop, no-passenger-loading, no-pedestrians, no-pedestrians-bicycles-animals-or-hand-carts,
      no-pedestrians-or-bicycles, no-rickshaws, no-right-turn-on-red, no-skaters, no-skiing, no-snowmobiles,
      no-snowmobiles-or-atvs, no-stopping, no-stopping-on-pavement, no-straight-through, no-studded-snow-chains,
      no-tour-buses, no-tractors, no-tractors-or-carts, no-trailers, no-tricycles, no-tricycles-or-hand-carts,
      no-turn-on-red, no-turns, no-two-stage-right-turn-for-mopeds, no-vehicles-carrying-dangerous-goods,
      no-vehicles-carrying-dangerous-water-pollutants, no-vehicles-carrying-explosives, no-vehicles-carrying-explosives-or-dangerous-water-pollutants,
      one-way-left, one-way-straight, parking-fee-station, parking-restrictions, parking-zone, pass-with-care,
      pedestrians-bicycles-permitted, pedestrians-keep-left, pedestrians-keep-right, pedestrians-only,
      pedestrians-priority-zone, pedestrians-push-button, preferential-lane, priority-over-oncoming-vehicles,
      reserved-parking, reserved-path, reversible-lanes, road-closed, school-crosswalk, school-speed-limit,
      shared-path-pedestrians-and-bicycles, sidewalk-closed, slanted-parking, snow-chains, snowmobiles-only,
      snowmobiles-permitted, speed-limit-zone, state-route, stop-signals, tanks-only, taxi-only, toll-pass-only,
      tractors-only, traffic-signal-photo-enforced, trams-and-buses-only, trams-only, triple-lanes-go-straight-center-lane,
      triple-lanes-turn-left-center-lane, triple-lanes-turn-right-center-lane, truck-speed-limit, trucks-and-buses-only,
      trucks-on-right, trucks-only, turn-left, turn-left-or-right, turn-left-or-u-turn, turn-right, turn-right-on-red,
      turning-vehicles-yield-to-pedestrians, two-stage-right-turn-for-mopeds, two-way, use-crosswalk,
      vehicles-carrying-dangerous-goods-only, vehicles-carrying-dangerous-goods-permitted, vehicles-carrying-explosives-only,
      vehicles-carrying-hazardous-goods-permitted, vehicles-only, wear-seat-belt, weight-limit, weight-limit-per-axle,
      weight-limit-per-tandem-axle, weight-limit-with-trucks, width-limit, wrong-way, yield-or-stop-for-pedestrians]
    warning: [accident-area, added-lane-from-entering-roadway, added-lane-left, added-lane-right, arch-bridge,
      atv-and-snowmobiles, atv-crossing, axle-restriction, bear-crossing, bicycles-caution-on-rail-tracks,
      bollard, bus-stop-ahead, camel-crossing, camera, carts, checkpoint, closed-lane-in-triple-lanes,
      construction-ahead, crossroads-with-priority-to-the-right, dangerous-crosswinds-left, dangerous-crosswinds-right,
      dead-end, dead-end-go-left, dead-end-go-right, descent-or-climbing-lanes-in-triple-lanes, detour-ahead,
      dip, disabled-persons-crossing, divided-highway, divided-highway-ends, divided-highway-on-left,
      divided-highway-on-right, divided-highway-to-left, divided-highway-to-right, domestic-animals, double-curve-first-right,
      double-descent, double-reverse-curve-left, double-reverse-curve-right, double-side-roads-left, double-side-roads-right,
      double-turn-first-left, double-turn-first-right, dual-lanes-all-directions-on-left, dual-lanes-all-directions-on-right,
      dual-lanes-go-straight-or-turn-left, dual-lanes-go-straight-or-turn-right, dual-lanes-left-turn,
      dual-lanes-left-turn-or-go-straight, dual-lanes-right-turn, dual-lanes-right-turn-or-go-straight,
      dual-lanes-turn-left, dual-lanes-turn-left-or-right, dual-lanes-turn-right, dual-path-cyclists-and-pedestrians,
      electricity, elephant-crossing, emergency-vehicles, emu-crossing, entering-roadway-merge, equestrians-crossing,
      expressway, falling-rocks-or-debris-left, falling-rocks-or-debris-right, ferry, flaggers-in-road,
      foggy-road, ford, forest, fresh-oil, frog-crossing, gate, gate-left, gate-right, go-left, go-right,
      golf-carts-crossing, hairpin-curve-left, hairpin-curve-right, height-restriction, horizontal-alignment-left,
      horizontal-alignment-right, horse-crossing, junction-with-a-side-road-acute-left, junction-with-a-side-road-acute-right,
      junction-with-a-side-road-perpendicular-right, kangaloo-crossing, keep-distance, keep-left, keep-right,
      kiwi-crossing, koala-crossing, lane-closed-in-dual-lanes-left, lane-closed-in-dual-lanes-right,
      length-restriction, light-rail-transit-vehicles, logging-vehicles, loop-270-degree, loop-pretzel,
      loose-road-surface, low-flying-aircraft, low-ground-clearance, monkey-crossing, motorcycles-crossing,
      no-passing-zone, occupied-lanes, offset-roads, opening-or-swing-bridge, panda-crossing, pass-left-or-right,
      pavement-ahead, pavement-ends, playground, polar-bear-crossing, quay-or-river-bank, rabbit-crossing,
      raccoon-crossing, railroad-crossing-without-barriers, railroad-intersection, ramp-closed, reduced-maximum-speed-limit,
      reserved-lane, reversible-lanes, rickshaws-crossing, road-blocks, road-bump-with-speed-limit, road-closed,
      road-narrows, road-narrows-left, road-narrows-left-ahead, road-narrows-right-ahead, road-toll-ahead,
      road-widens, road-widens-left, road-widens-right, roundabout, ruts, severe-weather, shared-lane-motorcycles-bicycles,
      sharp-turn, shoulder-drop-off, single-reverse-curve, skewed-t-roads-left, skewed-t-roads-right,
      skiers, slippery-bicycles, slippery-motorcycles, slow, snow-tractors, snowmobiles, snowmobiles-and-others,
      soft-road-surface, soft-shoulder, speed-camera, steep-ascent, steep-ascent-and-descent, steep-descent,
      t-roads, tanks-crossing, towing, tractors, traffic-merges-at-signalized-intersections, traffic-merges-left,
      traffic-merges-left-and-right, traffic-merges-left-buses, traffic-merges-right, traffic-merges-right-buses,
      traffic-queues-likely, trail-crossing, trams-crossing, triple-curve-left, triple-curve-right, triple-lanes-left-turn,
      triple-lanes-left-turn-or-go-straight, triple-lanes-right-turn, triple-lanes-right-turn-or-go-straight,
      triple-lanes-with-directions, triple-reverse-curve-left, triple-reverse-curve-right, trucks-crossing,
      trucks-rollover, tunnel, turn-left, turn-left-or-right, u-turn, vehicles-and-others, vehicles-crossing,
      village, weight-limit, weight-limit-per-tandem-axle, width-restriction, winding-road-first-left,
      winding-road-first-right, wombat-crossing, y-roads, yield-ahead]
weaknesses:
- Most types, and all American faces, were learnt from drawings. A real face unlike any drawing of its
  type may get another type's name, at times confidently.
- Types that differ only in a small stroke, such as a curve with a side road, are confused in small crops.
- A shop's board with plain lettering may pass as a street name or a direction board.
- Heavy compression of a small crop confuses speed limits.
- A rare type's held-out crops show one or two signs, so its score is rough. The crops of the countries
  with no real pictures are few and model-labelled, and the temperature was fitted on them.
