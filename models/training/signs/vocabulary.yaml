# The types that signnet names, by category. Most names are Mapillary's. After a slash comes a
# design, which has a national code or a meaning of its own.
types:
  regulatory: >-
    all-directions-permitted all-way bicycle-parking bicycle-street bicycles-and-buses-only
    bicycles-keep-left bicycles-keep-right bicycles-may-pass-red bicycles-may-use-full-lane
    bicycles-only bicycles-only/lane bicycles-push-button bicycles-wrong-way
    bicycles-yield-or-use-signal bus-priority-lane buses-only circular-intersection clearway
    cross-only-on-green cross-only-on-pedestrian-signal crosswalk-stop-on-red
    cyclists-dismount-and-walk detour-left detour-right divided-highway-crossing
    do-not-stop-on-tracks dual-lanes-bicyclists-and-pedestrians dual-lanes-go-left-or-right
    dual-lanes-go-straight-on-left dual-lanes-go-straight-on-right dual-lanes-turn-left
    dual-lanes-turn-left-or-straight dual-lanes-turn-right dual-lanes-turn-right-or-straight
    dual-path-bicycles-and-pedestrians dual-path-pedestrians-and-bicycles dual-speed-limits
    end-of-bicycle-street end-of-bicycles-only end-of-buses-only end-of-clearway
    end-of-dual-path-bicycles-and-pedestrians end-of-low-emission-zone end-of-maximum-speed-limit-20
    end-of-maximum-speed-limit-30 end-of-maximum-speed-limit-40 end-of-maximum-speed-limit-50
    end-of-maximum-speed-limit-60 end-of-maximum-speed-limit-70 end-of-maximum-speed-limit-80
    end-of-maximum-speed-limit-90 end-of-maximum-speed-limit-100 end-of-maximum-speed-limit-110
    end-of-maximum-speed-limit-120 end-of-maximum-speed-limit-130 end-of-no-horn
    end-of-no-overtaking end-of-no-overtaking-by-heavy-goods-vehicles end-of-no-parking
    end-of-no-parking-or-stopping end-of-no-u-turn end-of-parking-zone end-of-pedestrians-only
    end-of-priority-road end-of-prohibition end-of-reserved-path
    end-of-shared-path-pedestrians-and-bicycles end-of-snow-chains end-of-speed-limit-zone
    equestrians-only give-way-to-oncoming-traffic go-straight go-straight-or-turn-left
    go-straight-or-turn-right heavy-goods-vehicles-permitted height-limit
    in-street-pedestrian-crossing keep-left keep-right kerbside-zone left-turn-yield-on-green
    length-limit light-rail-divided-highway light-rail-do-not-pass light-rail-only look
    low-beam-headlights low-emission-zone maximum-speed-limit-5 maximum-speed-limit-10
    maximum-speed-limit-15 maximum-speed-limit-20 maximum-speed-limit-25 maximum-speed-limit-30
    maximum-speed-limit-35 maximum-speed-limit-40 maximum-speed-limit-45 maximum-speed-limit-50
    maximum-speed-limit-55 maximum-speed-limit-60 maximum-speed-limit-65 maximum-speed-limit-70
    maximum-speed-limit-75 maximum-speed-limit-80 maximum-speed-limit-85 maximum-speed-limit-90
    maximum-speed-limit-100 maximum-speed-limit-110 maximum-speed-limit-120 maximum-speed-limit-130
    minimum-safe-distance motorcycles-only night-speed-limit no-atvs no-bicycles
    no-bicycles-or-hand-carts no-bicycles-tractors-or-carts no-bicycles/plain no-buses
    no-caravan-trailers no-carts no-entry no-equestrians no-goods-vehicle-trailers no-hand-carts
    no-heavy-goods-vehicles no-heavy-goods-vehicles/plain no-horn no-lane-change-to-left
    no-lane-change-to-right no-left-or-u-turn no-left-turn no-left-turn-on-red no-mopeds
    no-mopeds-or-bicycles no-motor-vehicles no-motor-vehicles-except-motorcycles no-motorcycles
    no-overtaking no-overtaking-by-heavy-goods-vehicles no-overtaking-of-bicycles no-parking
    no-parking-bus-stop no-parking-or-no-stopping no-parking/zone no-pedestrians
    no-pedestrians-or-bicycles no-right-turn no-right-turn-on-red no-skaters no-snowmobiles
    no-stopping no-straight-through no-tractors no-tractors-or-carts no-trailers no-tricycles
    no-turn-on-red no-turns no-u-turn no-vehicles-carrying-dangerous-goods
    no-vehicles-carrying-dangerous-water-pollutants no-vehicles-carrying-explosives
    no-vehicles-carrying-explosives-or-dangerous-water-pollutants one-way-left one-way-left/upright
    one-way-right one-way-right/upright one-way-straight parking-fee-station parking-restrictions
    parking-zone pass-on-either-side pass-with-care pedestrians-bicycles-permitted
    pedestrians-keep-left pedestrians-keep-right pedestrians-only pedestrians-only/zone
    pedestrians-push-button preferential-lane priority-over-oncoming-vehicles priority-road
    reserved-parking reserved-path reversible-lanes road-closed road-closed-to-vehicles roundabout
    school-crosswalk school-speed-limit shared-path-pedestrians-and-bicycles sidewalk-closed
    snow-chains snowmobiles-permitted speed-limit-zone state-route stop
    stop-here-on-red-or-flashing-light stop-signals taxi-only texts traffic-signal-photo-enforced
    trams-only triple-lanes triple-lanes-go-straight-center-lane triple-lanes-turn-left-center-lane
    truck-speed-limit trucks-on-right trucks-only turn-left turn-left-ahead turn-left-or-right
    turn-right turn-right-ahead turn-right-on-red turning-vehicles-yield-to-pedestrians two-way
    u-turn use-crosswalk vehicles-carrying-dangerous-goods-permitted
    vehicles-carrying-hazardous-goods-permitted weight-limit weight-limit-per-axle width-limit
    wrong-way yield yield-or-stop-for-pedestrians
  warning: >-
    accident-area added-lane-from-entering-roadway added-lane-left added-lane-right bear-crossing
    bicycles-crossing bus-stop-ahead camel-crossing camera carts children construction-ahead
    crossroads crossroads-with-priority-to-the-right curve-left curve-right
    dangerous-crosswinds-left dangerous-crosswinds-right dead-end
    descent-or-climbing-lanes-in-triple-lanes detour-ahead dip disabled-persons-crossing
    divided-highway divided-highway-ends domestic-animals double-curve-first-left
    double-curve-first-right double-reverse-curve-left double-reverse-curve-right
    double-side-roads-left double-side-roads-right double-turn-first-left double-turn-first-right
    electricity elephant-crossing emergency-vehicles emu-crossing entering-roadway-merge
    equestrians-crossing falling-rocks-or-debris-left falling-rocks-or-debris-right foggy-road ford
    golf-carts-crossing hairpin-curve-left hairpin-curve-right height-restriction
    horizontal-alignment-left horizontal-alignment-right horse-crossing icy-road
    junction-with-a-side-road-acute-left junction-with-a-side-road-acute-right
    junction-with-a-side-road-perpendicular-left junction-with-a-side-road-perpendicular-right
    kangaloo-crossing keep-left keep-right koala-crossing lane-closed-in-dual-lanes-left
    length-restriction light-rail-transit-vehicles loop-270-degree loose-road-surface
    low-flying-aircraft low-ground-clearance motorcycles-crossing narrow-bridge no-passing-zone
    occupied-lanes offset-roads opening-or-swing-bridge other-danger pass-left-or-right
    pavement-ends pedestrians-crossing playground quay-or-river-bank railroad-crossing
    railroad-crossing-with-barriers railroad-crossing-without-barriers railroad-crossing/crossbuck
    railroad-intersection reduced-maximum-speed-limit road-bump road-bump-with-speed-limit
    road-narrows road-narrows-left road-narrows-right road-narrows-right-ahead road-widens-left
    road-widens-right roadworks roundabout school-zone shoulder-drop-off skewed-t-roads-left
    skewed-t-roads-right slippery-bicycles slippery-motorcycles slippery-road-surface slow
    snowmobiles soft-shoulder speed-camera steep-ascent steep-descent stop-ahead t-roads texts
    tractors traffic-merges-left traffic-merges-right traffic-queues-likely traffic-signals
    trail-crossing trams-crossing trucks-crossing trucks-rollover tunnel turn-left
    turn-left-or-right turn-right two-way-traffic uneven-road weight-limit
    weight-limit-per-tandem-axle width-restriction wild-animals winding-road-first-left
    winding-road-first-right wombat-crossing y-roads yield-ahead
  information: >-
    airport bicycles-crossing bike-route built-up-area bus-stop cafe camera camp car-pool-lane
    car-wash charging-station children church contraflow-bicycles dead-end dead-end-except-bicycles
    dead-end-except-bicycles-and-pedestrians dead-end-except-pedestrians dead-end-left
    dead-end-right detour-route disabled-persons emergency-exit emergency-facility
    end-of-built-up-area end-of-limited-access-road end-of-living-street end-of-minimum-speed
    end-of-motorway end-of-overtaking-permitted-heavy-good-vehicles end-of-road-works end-of-tunnel
    escape-lane ferry fire-extinguisher food gas-station general-directions
    general-speed-limit-at-city-border highway-exit highway-interstate-route
    highway-interstate-route/business highway-reference-location hiking hospital
    hurricane-evacuation-route interstate-route lane-control-multiple-lanes library
    limited-access-road litter-container living-street lodging minimum-speed-20 minimum-speed-30
    minimum-speed-40 minimum-speed-50 minimum-speed-60 minimum-speed-70 minimum-speed-80
    minimum-speed-90 minimum-speed-100 motorway motorway-exit-ahead
    overtaking-allowed-heavy-good-vehicles park-and-ride parking parking/on-the-pavement
    pedestrians-crossing pharmacy picnic-site playground post-office
    recreational-vehicle-sanitary-station recycle-collection-center rest-area road-bump route-number
    safety-zone stairs street-name-one-line telephone telephone-device-for-the-deaf toilets
    toll-station tourism-information traffic-merges-left traffic-merges-right traffic-radio
    trail-crossing trailer-camping train-or-light-rail-station tram-bus-stop truck-parking tunnel
    us-route viewpoint water-protection-zone wireless-internet workshop youth-hostel
  complementary: >-
    advisory-exit-or-ramp-speed bicycles bicycles-and-pedestrians-detour bike-route both-directions
    buses camera caravan-trailers carts chevron-left chevron-right dangerous-or-pollutant-good
    dead-end disabled-persons distance distance/extent electric-vehicles end-of-road-marker
    equestrians except-bicycles except-buses except-motorcycles except-tractors except-trams
    except-trucks except-vehicles go-left go-right go-straight go-straight-or-turn-right
    height-limit keep-left keep-right lane-control maximum-speed-limit-10 maximum-speed-limit-15
    maximum-speed-limit-20 maximum-speed-limit-25 maximum-speed-limit-30 maximum-speed-limit-35
    maximum-speed-limit-40 maximum-speed-limit-45 maximum-speed-limit-50 maximum-speed-limit-55
    maximum-speed-limit-60 maximum-speed-limit-65 maximum-speed-limit-70 maximum-speed-limit-80
    motorcycles number-of-tracks object-marker/diamond object-marker/small obstacle-delineator
    obstacle-delineator/both-sides obstacle-delineator/left obstacle-delineator/right
    one-direction-left one-direction-right pass-left pass-right pedestrians pedestrians-right
    priority-route-at-intersection railroad-countdown roundabout-go-right roundabout-go-straight
    texts this-lane time-restrictions tow-away-zone tractors trailers trams trucks
    trucks-buses-trailers turn-left turn-right two-way-traffic vehicles weight-limit when-rainy
    when-snowy when-wet

# Types with no official face in the artwork. They are taught less, and need more evidence.
rare_types:
  regulatory: >-
    advisory-maximum-speed-limit atvs-permitted axle-limit bicycle-lane-left bicycles-stop-on-red
    buses-and-taxi-only cycling-restriction divided-highway-ends divided-highway-starts
    dual-lanes-all-directions-on-left dual-lanes-all-directions-on-right
    dual-lanes-turn-left-no-u-turn dual-path-equestrians-and-pedestrians
    dual-path-equestrians-and-pedestrians-bicycles dual-path-pedestrians-and-equestrians
    dual-path-pedestrians-bicycles-and-equestrians end-of-bus-and-taxi-only
    end-of-cycling-restriction end-of-dual-path-pedestrians-and-bicycles end-of-equestrians-only
    end-of-low-beam-headlights end-of-maximum-speed-limit end-of-mopeds-and-bicycles-only
    end-of-no-heavy-goods-vehicles end-of-one-way-straight end-of-snowmobiles-only
    end-of-tractors-only end-of-trams-and-buses-only end-of-trams-only end-of-trucks-and-buses-only
    end-of-trucks-only except-railroad-crossing give-way-to-bicycles go-left-bicycles
    go-right-bicycles go-straight-bicycles high-beam-headlights horn low-speed-vehicle-permitted
    mopeds-and-bicycles-only motorcycles-and-bicycles-only no-abnormal-vehicles
    no-bicycles-carts-or-hand-carts no-bicycles-mopeds-or-motorcycles no-bicycles-or-motorcycles
    no-caravans no-cargo-loading no-construction-vehicles no-go-straight-or-turn-left
    no-go-straight-or-turn-right no-hand-carts-or-bicycles no-hawkers
    no-heavy-goods-vehicles-motorcycles-or-bicycles no-heavy-goods-vehicles-or-buses
    no-heavy-goods-vehicles-or-tractors no-heavy-goods-vehicles-or-trailers no-horizontal-turn
    no-learner-drivers no-low-speed-vehicles no-motor-vehicles-or-bicycles
    no-motor-vehicles-or-buses no-motor-vehicles-or-carts no-parking-bicycles-or-motorcycles
    no-passenger-loading no-pedestrians-bicycles-animals-or-hand-carts no-rickshaws no-skiing
    no-snowmobiles-or-atvs no-stopping-on-pavement no-studded-snow-chains no-tour-buses
    no-tricycles-or-hand-carts no-two-stage-right-turn-for-mopeds pedestrians-priority-zone
    slanted-parking snowmobiles-only tanks-only toll-pass-only tractors-only trams-and-buses-only
    triple-lanes-turn-right-center-lane trucks-and-buses-only turn-left-or-u-turn
    two-stage-right-turn-for-mopeds vehicles-carrying-dangerous-goods-only
    vehicles-carrying-explosives-only vehicles-only wear-seat-belt weight-limit-per-tandem-axle
    weight-limit-with-trucks
  warning: >-
    arch-bridge atv-and-snowmobiles atv-crossing axle-restriction bicycles-caution-on-rail-tracks
    bollard checkpoint closed-lane-in-triple-lanes dead-end-go-left dead-end-go-right
    divided-highway-on-left divided-highway-on-right divided-highway-to-left
    divided-highway-to-right double-descent dual-lanes-all-directions-on-left
    dual-lanes-all-directions-on-right dual-lanes-go-straight-or-turn-left
    dual-lanes-go-straight-or-turn-right dual-lanes-left-turn dual-lanes-left-turn-or-go-straight
    dual-lanes-right-turn dual-lanes-right-turn-or-go-straight dual-lanes-turn-left
    dual-lanes-turn-left-or-right dual-lanes-turn-right dual-path-cyclists-and-pedestrians
    expressway ferry flaggers-in-road forest fresh-oil frog-crossing gate gate-left gate-right
    go-left go-right keep-distance kiwi-crossing lane-closed-in-dual-lanes-right logging-vehicles
    loop-pretzel monkey-crossing panda-crossing pavement-ahead polar-bear-crossing rabbit-crossing
    raccoon-crossing ramp-closed reserved-lane reversible-lanes rickshaws-crossing road-blocks
    road-closed road-narrows-left-ahead road-toll-ahead road-widens ruts severe-weather
    shared-lane-motorcycles-bicycles sharp-turn single-reverse-curve skiers snow-tractors
    snowmobiles-and-others soft-road-surface steep-ascent-and-descent tanks-crossing towing
    traffic-merges-at-signalized-intersections traffic-merges-left-and-right
    traffic-merges-left-buses traffic-merges-right-buses triple-curve-left triple-curve-right
    triple-lanes-left-turn triple-lanes-left-turn-or-go-straight triple-lanes-right-turn
    triple-lanes-right-turn-or-go-straight triple-lanes-with-directions triple-reverse-curve-left
    triple-reverse-curve-right u-turn vehicles-and-others vehicles-crossing village
  information: >-
    bus-lane-straight caravan-parking caravan-trailer-parking cargo-loading-zone central-lane
    children-crossing cycling-two-abreast-permitted end-of-advisory-maximum-speed-limit
    end-of-car-pool-lane end-of-two-way-traffic equestrians-permitted go-left go-right go-straight
    go-straight-or-left go-straight-or-right go-straight-or-turn-left go-straight-or-turn-right
    hazardous-goods-vehicles-lane height-limit parallel-parking parking-with-restrictions
    pass-on-either-side passenger-loading-zone pedestrians-permitted perpendicular-parking
    road-skating shared-path-vehicles-and-motorcycles stop-line stop-permitted tourist-attraction
    trams-crossing truck-lane-left truck-trailer-lane-right truck-trailer-lane-straight
    trucks-both-ways tsunami-evacuation-route tunnel-ahead turn-left turn-left-ahead turn-right
    turn-right-ahead urban-area weight-and-height-limit weight-limit
  complementary: >-
    accident-area bicycles-turn-right buses-and-trucks caravans end-of-road-works except-carts
    except-polluting-level-green except-polluting-level-green-yellow
    except-polluting-level-green-yellow-red except-trailers except-trains go-straight-or-turn-left
    including-bicycles-and-motorcycles including-buses-vehicles pedestrians-left playground railroad
    restriction-in-both-directions roundabout-go-left snow snowmobiles soft-shoulder steep-ascent
    steep-descent traffic-queues trains trees trucks-and-trailers trucks-go-left
    trucks-go-left-ahead trucks-go-right trucks-go-right-ahead trucks-go-straight trucks-turn-left
    trucks-turn-right vehicles-or-buses weekends-or-holidays when-foggy when-snowy-or-rainy
    width-limit working-days

# The types that only the Vienna convention has, and those that only the American manual (MUTCD) has.
# The others may stand anywhere.
vienna:
  regulatory: >-
    bicycles-and-buses-only detour-left dual-path-bicycles-and-pedestrians
    dual-path-pedestrians-and-bicycles end-of-bicycles-only end-of-buses-only
    end-of-maximum-speed-limit-30 end-of-maximum-speed-limit-40 end-of-maximum-speed-limit-50
    end-of-maximum-speed-limit-60 end-of-maximum-speed-limit-70 end-of-maximum-speed-limit-80
    end-of-maximum-speed-limit-90 end-of-maximum-speed-limit-100 end-of-maximum-speed-limit-110
    end-of-maximum-speed-limit-120 end-of-maximum-speed-limit-130 end-of-no-overtaking
    end-of-no-overtaking-by-heavy-goods-vehicles end-of-no-parking end-of-parking-zone
    end-of-pedestrians-only end-of-priority-road end-of-prohibition
    end-of-shared-path-pedestrians-and-bicycles end-of-speed-limit-zone equestrians-only
    give-way-to-oncoming-traffic height-limit length-limit low-beam-headlights
    maximum-speed-limit-130 minimum-safe-distance motorcycles-only no-buses no-carts no-horn
    no-overtaking-by-heavy-goods-vehicles no-pedestrians-or-bicycles no-tractors no-trailers
    no-vehicles-carrying-dangerous-water-pollutants no-vehicles-carrying-explosives
    pass-on-either-side pedestrians-only priority-over-oncoming-vehicles priority-road
    road-closed-to-vehicles shared-path-pedestrians-and-bicycles snow-chains speed-limit-zone
    stop-signals trams-only trucks-only width-limit
  warning: >-
    camera crossroads-with-priority-to-the-right elephant-crossing foggy-road ford icy-road
  information: >-
    bicycles-crossing built-up-area camera children dead-end dead-end-left dead-end-right
    end-of-built-up-area end-of-limited-access-road end-of-living-street end-of-motorway
    limited-access-road living-street minimum-speed-70 minimum-speed-80 motorway motorway-exit-ahead
    road-bump tram-bus-stop tunnel
  complementary: >-
    priority-route-at-intersection

mutcd:
  regulatory: >-
    all-way bicycle-parking dual-lanes-go-left-or-right dual-lanes-go-straight-on-left
    dual-lanes-go-straight-on-right dual-lanes-turn-left dual-lanes-turn-left-or-straight
    dual-lanes-turn-right-or-straight in-street-pedestrian-crossing left-turn-yield-on-green
    maximum-speed-limit-55 maximum-speed-limit-65 maximum-speed-limit-75 maximum-speed-limit-85
    no-left-or-u-turn no-parking-or-no-stopping no-right-turn-on-red no-turn-on-red
    parking-restrictions pass-with-care reserved-parking reversible-lanes state-route
    stop-here-on-red-or-flashing-light traffic-signal-photo-enforced
    turning-vehicles-yield-to-pedestrians wrong-way
  warning: >-
    added-lane-left added-lane-right bear-crossing bus-stop-ahead construction-ahead dead-end
    detour-ahead double-reverse-curve-left double-reverse-curve-right double-turn-first-left
    double-turn-first-right emergency-vehicles golf-carts-crossing horizontal-alignment-left
    horizontal-alignment-right junction-with-a-side-road-acute-left
    junction-with-a-side-road-acute-right kangaloo-crossing keep-left keep-right loop-270-degree
    motorcycles-crossing no-passing-zone playground railroad-intersection
    reduced-maximum-speed-limit slow texts trucks-crossing trucks-rollover turn-left-or-right
  information: >-
    highway-exit highway-interstate-route interstate-route rest-area
  complementary: >-
    both-directions keep-left keep-right maximum-speed-limit-10 maximum-speed-limit-15
    maximum-speed-limit-20 maximum-speed-limit-25 maximum-speed-limit-30 maximum-speed-limit-35
    maximum-speed-limit-40 maximum-speed-limit-45 maximum-speed-limit-50 maximum-speed-limit-55
    one-direction-left

# Mapillary's faces that teach another name: the same sign under two names, or a variant of it.
# A sign that is only words teaches `texts`, since the reader names it.
synonyms:
  regulatory--maximum-speed-limit-led-(\d+): regulatory--maximum-speed-limit-\1
  regulatory--(night|truck)-speed-limit-\d+: regulatory--\1-speed-limit
  information--end-of-(minimum-speed|advisory-maximum-speed-limit)-\d+: information--end-of-\1
  regulatory--(end-of-)?shared-path-bicycles-and-pedestrians:
    regulatory--\1shared-path-pedestrians-and-bicycles
  complementary--photo-enforced: complementary--camera
  complementary--detour: regulatory--detour-right
  complementary--bicycles-or-pedestrians-detour: complementary--bicycles-and-pedestrians-detour
  complementary--tractors--g1: complementary--except-tractors
  complementary--pedestrians-and-bicycles: regulatory--shared-path-pedestrians-and-bicycles
  complementary--obstacle-delineator--g1: complementary--obstacle-delineator/both-sides
  complementary--obstacle-delineator--g2: complementary--obstacle-delineator/right
  complementary--obstacle-delineator--g3: complementary--obstacle-delineator/left
  information--(end-of-)?bicycle-lane: regulatory--\1bicycle-street
  regulatory--end-of-bicycles-only--g2: regulatory--end-of-bicycle-street
  information--dead-end--g4: information--escape-lane
  information--(highway-)?directions: information--general-directions
  information--highway-(interchange|preferential-lane): information--general-directions
  information--lane-control-(intersections|left-turn|right-turn): information--general-directions
  information--(lane-control-multiple-lanes--g2|street-name-.*): information--general-directions
  information--flight-port: information--safety-zone
  information--parking-area: information--parking
  information--exit-ahead: information--motorway-exit-ahead
  information--(trucks|pedestrians)-only: regulatory--\1-only
  information--tsunami-evacuation_route: information--tsunami-evacuation-route
  information--highway-interstate-route--g1: information--highway-interstate-route/business
  regulatory--(do-not-.*|end-of-school-zone|fine-for-littering|lane-control): regulatory--texts
  regulatory--no-(left-turn--g4|motor-vehicles--g7|through-trucks): regulatory--texts
  regulatory--no-(turn-on-red--g[12]|turns--g1): regulatory--texts
  regulatory--(pass-with-care|passing-lane-ahead|road-closed--g2): regulatory--texts
  regulatory--(speeding-fines-increased|stay-in-lane|truck-route|your-speed): regulatory--texts
  regulatory--radar-enforced: complementary--texts
  regulatory--text: regulatory--unknown
  regulatory--bicycles-only--g[23]: regulatory--bicycles-only/lane
  regulatory--bicycles-only--g4: regulatory--bicycles-may-use-full-lane
  regulatory--bike-route: information--bike-route
  regulatory--no-good-trailers: regulatory--no-goods-vehicle-trailers
  regulatory--no-motor-vehicle-trailers: regulatory--no-trailers
  regulatory--no-carts-or-tractors: regulatory--no-tractors-or-carts
  regulatory--no-straight-through--g2: regulatory--go-straight
  regulatory--one-way-(left|right)--g2: regulatory--one-way-\1/upright
  regulatory--no-bicycles--g1: regulatory--no-bicycles/plain
  regulatory--no-heavy-goods-vehicles--g[123]: regulatory--no-heavy-goods-vehicles/plain
  regulatory--pedestrians-only--g3: regulatory--pedestrians-only/zone
  regulatory--weight-limit--g6: regulatory--weight-limit-per-axle
  regulatory--keep-right--g6: regulatory--trucks-on-right
  warning--animal-drawn-vehicles: warning--carts
  warning--curve-(left|right)-with-junction: warning--horizontal-alignment-\1
  warning--curve-out-intersection-(left|right): warning--horizontal-alignment-\1
  warning--detour-or-construction-ahead: warning--construction-ahead
  warning--junction-with-merge-from-(left|right): warning--traffic-merges-\1
  warning--junction-with-side-roads: warning--traffic-merges-left-and-right
  warning--gravel-road-surface: warning--loose-road-surface
  warning--winding-road-to-(left|right): warning--winding-road-first-\1
  warning--uneven-roads-ahead: warning--uneven-road
  warning--railroad-crossing--g4: warning--railroad-crossing/crossbuck
  warning--bicycles-and-others: warning--trail-crossing
  warning--traffic-slow: warning--slow
  warning--soft-shoulder--g1: warning--shoulder-drop-off
  warning--domestic-animals--g4: warning--frog-crossing

# Its faces that teach nothing, since they are wrongly drawn or look like those of another type.
left_out:
  - warning--camera--g2
  - warning--height-restriction--g4
  - warning--width-restriction--g4
  - warning--junction-with-a-side-road-acute-left--g2
  - warning--junction-with-a-side-road-acute-right--g2
  - information--pedestrians-crossing--g3
  - regulatory--no-parking--g8
  - regulatory--triple-lanes--g1
  - warning--steep-ascent--g4
  - warning--steep-descent--g4
  - warning--lane-closed-in-dual-lanes-right--g1

# A real crop's mirror image is a sign of the same type, or of its left or right counterpart.
mirrored: >-
  crossroads priority-road yield road-closed-to-vehicles no-entry other-danger uneven-road icy-road
  traffic-signals go-straight wild-animals no-stopping chevron-left chevron-right one-way-straight
  dead-end pass-on-either-side curve-left curve-right keep-left keep-right turn-left-ahead
  turn-right-ahead go-straight-or-turn-left go-straight-or-turn-right double-curve-first-left
  road-narrows-right no-left-turn no-right-turn

# Types with no side in their name, whose pictogram faces left in one country and right in another.
either_way: >-
  u-turn no-u-turn roundabout two-way-traffic no-overtaking pedestrians-crossing children roadworks
  bicycles-crossing wild-animals domestic-animals equestrians-crossing kangaloo-crossing
  camel-crossing elephant-crossing bear-crossing slippery-road-surface loose-road-surface tractors
  trams-crossing railroad-crossing-without-barriers quay-or-river-bank low-flying-aircraft
  no-bicycles no-buses no-heavy-goods-vehicles no-motorcycles no-pedestrians no-horn bicycles-only
  pedestrians-only buses-only no-tractors no-carts no-equestrians no-mopeds no-hand-carts
  no-trailers trucks-crossing horse-crossing trail-crossing bicycles trucks buses
