# Written by the code in models/training.
file: signnet.tflite
sha256: 5c0cb17037606edfb68b1ba24a37b93423843194b65bec5a4e308df6f0479f4b
description: Names a cropped sign, or says that it is none. Checks traffic lights.
input:
  name: image
  width: 48
  height: 48
  margin: 0.12
  stretch: true
branches:
  name:
    head: classifier
    kind: sign
    outputs: [logits]
    labels: [not-a-sign, unknown, traffic_light, complementary--both-directions, complementary--camera,
      complementary--chevron-left, complementary--chevron-right, complementary--detour, complementary--distance,
      complementary--keep-left, complementary--keep-right, complementary--maximum-speed-limit-10, complementary--maximum-speed-limit-15,
      complementary--maximum-speed-limit-20, complementary--maximum-speed-limit-25, complementary--maximum-speed-limit-30,
      complementary--maximum-speed-limit-35, complementary--maximum-speed-limit-40, complementary--maximum-speed-limit-45,
      complementary--maximum-speed-limit-50, complementary--maximum-speed-limit-55, complementary--obstacle-delineator,
      complementary--one-direction-left, complementary--one-direction-right, complementary--priority-route-at-intersection,
      complementary--time-restrictions, complementary--tow-away-zone, complementary--trucks, complementary--turn-left,
      complementary--turn-right, information--airport, information--bicycles-crossing, information--bike-route,
      information--built-up-area, information--bus-stop, information--camera, information--camp, information--charging-station,
      information--children, information--dead-end, information--dead-end-left, information--dead-end-right,
      information--disabled-persons, information--emergency-facility, information--end-of-built-up-area,
      information--end-of-limited-access-road, information--end-of-living-street, information--end-of-motorway,
      information--food, information--gas-station, information--highway-exit, information--highway-interstate-route,
      information--hospital, information--interstate-route, information--limited-access-road, information--living-street,
      information--lodging, information--minimum-speed-30, information--minimum-speed-40, information--minimum-speed-50,
      information--minimum-speed-60, information--minimum-speed-70, information--minimum-speed-80, information--motorway,
      information--motorway-exit-ahead, information--park-and-ride, information--parking, information--pedestrians-crossing,
      information--rest-area, information--road-bump, information--telephone, information--tram-bus-stop,
      information--tunnel, regulatory--all-directions-permitted, regulatory--all-way, regulatory--bicycle-parking,
      regulatory--bicycles-and-buses-only, regulatory--bicycles-only, regulatory--buses-only, regulatory--detour-left,
      regulatory--detour-right, regulatory--do-not-block-intersection, regulatory--do-not-pass, regulatory--dual-lanes-go-left-or-right,
      regulatory--dual-lanes-go-straight-on-left, regulatory--dual-lanes-go-straight-on-right, regulatory--dual-lanes-turn-left,
      regulatory--dual-lanes-turn-left-or-straight, regulatory--dual-lanes-turn-right-or-straight, regulatory--dual-path-bicycles-and-pedestrians,
      regulatory--dual-path-pedestrians-and-bicycles, regulatory--end-of-bicycles-only, regulatory--end-of-buses-only,
      regulatory--end-of-maximum-speed-limit-100, regulatory--end-of-maximum-speed-limit-110, regulatory--end-of-maximum-speed-limit-120,
      regulatory--end-of-maximum-speed-limit-130, regulatory--end-of-maximum-speed-limit-30, regulatory--end-of-maximum-speed-limit-40,
      regulatory--end-of-maximum-speed-limit-50, regulatory--end-of-maximum-speed-limit-60, regulatory--end-of-maximum-speed-limit-70,
      regulatory--end-of-maximum-speed-limit-80, regulatory--end-of-maximum-speed-limit-90, regulatory--end-of-no-overtaking,
      regulatory--end-of-no-overtaking-by-heavy-goods-vehicles, regulatory--end-of-no-parking, regulatory--end-of-parking-zone,
      regulatory--end-of-pedestrians-only, regulatory--end-of-priority-road, regulatory--end-of-prohibition,
      regulatory--end-of-school-zone, regulatory--end-of-shared-path-pedestrians-and-bicycles, regulatory--end-of-speed-limit-zone,
      regulatory--equestrians-only, regulatory--give-way-to-oncoming-traffic, regulatory--go-straight,
      regulatory--go-straight-or-turn-left, regulatory--go-straight-or-turn-right, regulatory--height-limit,
      regulatory--in-street-pedestrian-crossing, regulatory--keep-left, regulatory--keep-right, regulatory--lane-control,
      regulatory--left-turn-yield-on-green, regulatory--length-limit, regulatory--low-beam-headlights,
      regulatory--maximum-speed-limit-10, regulatory--maximum-speed-limit-100, regulatory--maximum-speed-limit-110,
      regulatory--maximum-speed-limit-120, regulatory--maximum-speed-limit-130, regulatory--maximum-speed-limit-15,
      regulatory--maximum-speed-limit-20, regulatory--maximum-speed-limit-25, regulatory--maximum-speed-limit-30,
      regulatory--maximum-speed-limit-35, regulatory--maximum-speed-limit-40, regulatory--maximum-speed-limit-45,
      regulatory--maximum-speed-limit-5, regulatory--maximum-speed-limit-50, regulatory--maximum-speed-limit-55,
      regulatory--maximum-speed-limit-60, regulatory--maximum-speed-limit-65, regulatory--maximum-speed-limit-70,
      regulatory--maximum-speed-limit-75, regulatory--maximum-speed-limit-80, regulatory--maximum-speed-limit-85,
      regulatory--maximum-speed-limit-90, regulatory--minimum-safe-distance, regulatory--motorcycles-only,
      regulatory--no-bicycles, regulatory--no-buses, regulatory--no-carts, regulatory--no-entry, regulatory--no-equestrians,
      regulatory--no-heavy-goods-vehicles, regulatory--no-horn, regulatory--no-left-or-u-turn, regulatory--no-left-turn,
      regulatory--no-motor-vehicles, regulatory--no-motorcycles, regulatory--no-overtaking, regulatory--no-overtaking-by-heavy-goods-vehicles,
      regulatory--no-parking, regulatory--no-parking-or-no-stopping, regulatory--no-pedestrians, regulatory--no-pedestrians-or-bicycles,
      regulatory--no-right-turn, regulatory--no-right-turn-on-red, regulatory--no-stopping, regulatory--no-straight-through,
      regulatory--no-tractors, regulatory--no-trailers, regulatory--no-turn-on-red, regulatory--no-turns,
      regulatory--no-u-turn, regulatory--no-vehicles-carrying-dangerous-goods, regulatory--no-vehicles-carrying-dangerous-water-pollutants,
      regulatory--no-vehicles-carrying-explosives, regulatory--one-way-left, regulatory--one-way-right,
      regulatory--one-way-straight, regulatory--parking-restrictions, regulatory--pass-on-either-side,
      regulatory--pass-with-care, regulatory--pedestrians-only, regulatory--priority-over-oncoming-vehicles,
      regulatory--priority-road, regulatory--radar-enforced, regulatory--reserved-parking, regulatory--reversible-lanes,
      regulatory--road-closed, regulatory--road-closed-to-vehicles, regulatory--roundabout, regulatory--shared-path-pedestrians-and-bicycles,
      regulatory--snow-chains, regulatory--speed-limit-zone, regulatory--state-route, regulatory--stop,
      regulatory--stop-here-on-red-or-flashing-light, regulatory--stop-signals, regulatory--traffic-signal-photo-enforced,
      regulatory--trams-only, regulatory--truck-route, regulatory--trucks-only, regulatory--turn-left,
      regulatory--turn-left-ahead, regulatory--turn-left-or-right, regulatory--turn-right, regulatory--turn-right-ahead,
      regulatory--turning-vehicles-yield-to-pedestrians, regulatory--u-turn, regulatory--weight-limit,
      regulatory--width-limit, regulatory--wrong-way, regulatory--yield, regulatory--your-speed, warning--added-lane-left,
      warning--added-lane-right, warning--bear-crossing, warning--bicycles-crossing, warning--bus-stop-ahead,
      warning--camel-crossing, warning--camera, warning--carts, warning--children, warning--construction-ahead,
      warning--crossroads, warning--crossroads-with-priority-to-the-right, warning--curve-left, warning--curve-right,
      warning--dangerous-crosswinds-left, warning--dangerous-crosswinds-right, warning--dead-end, warning--detour-ahead,
      warning--dip, warning--disabled-persons-crossing, warning--divided-highway, warning--divided-highway-ends,
      warning--domestic-animals, warning--double-curve-first-left, warning--double-curve-first-right,
      warning--double-reverse-curve-left, warning--double-reverse-curve-right, warning--double-turn-first-left,
      warning--double-turn-first-right, warning--electricity, warning--elephant-crossing, warning--emergency-vehicles,
      warning--equestrians-crossing, warning--falling-rocks-or-debris-left, warning--falling-rocks-or-debris-right,
      warning--foggy-road, warning--ford, warning--golf-carts-crossing, warning--hairpin-curve-left, warning--hairpin-curve-right,
      warning--height-restriction, warning--horizontal-alignment-left, warning--horizontal-alignment-right,
      warning--icy-road, warning--junction-with-a-side-road-acute-left, warning--junction-with-a-side-road-acute-right,
      warning--junction-with-a-side-road-perpendicular-left, warning--junction-with-a-side-road-perpendicular-right,
      warning--kangaloo-crossing, warning--keep-left, warning--keep-right, warning--loop-270-degree, warning--loose-road-surface,
      warning--low-flying-aircraft, warning--motorcycles-crossing, warning--narrow-bridge, warning--no-passing-zone,
      warning--offset-roads, warning--opening-or-swing-bridge, warning--other-danger, warning--pass-left-or-right,
      warning--pavement-ends, warning--pedestrians-crossing, warning--playground, warning--quay-or-river-bank,
      warning--railroad-crossing, warning--railroad-crossing-with-barriers, warning--railroad-crossing-without-barriers,
      warning--railroad-intersection, warning--reduced-maximum-speed-limit, warning--road-bump, warning--road-narrows,
      warning--road-narrows-left, warning--road-narrows-right, warning--roadworks, warning--roundabout,
      warning--school-zone, warning--slippery-road-surface, warning--slow, warning--snowmobiles, warning--soft-shoulder,
      warning--speed-camera, warning--steep-ascent, warning--steep-descent, warning--stop-ahead, warning--t-roads,
      warning--texts, warning--tractors, warning--traffic-merges-left, warning--traffic-merges-right,
      warning--traffic-queues-likely, warning--traffic-signals, warning--trams-crossing, warning--trucks-crossing,
      warning--trucks-rollover, warning--tunnel, warning--turn-left, warning--turn-left-or-right, warning--turn-right,
      warning--two-way-traffic, warning--uneven-road, warning--width-restriction, warning--wild-animals,
      warning--winding-road-first-left, warning--winding-road-first-right, warning--y-roads, warning--yield-ahead]
    checks: [traffic_light]
families:
  vienna: [complementary--camera, complementary--chevron-left, complementary--chevron-right, complementary--distance,
    complementary--obstacle-delineator, complementary--priority-route-at-intersection, complementary--time-restrictions,
    complementary--tow-away-zone, complementary--trucks, information--airport, information--bicycles-crossing,
    information--built-up-area, information--bus-stop, information--camera, information--camp, information--charging-station,
    information--children, information--dead-end, information--dead-end-left, information--dead-end-right,
    information--disabled-persons, information--emergency-facility, information--end-of-built-up-area,
    information--end-of-limited-access-road, information--end-of-living-street, information--end-of-motorway,
    information--food, information--gas-station, information--hospital, information--limited-access-road,
    information--living-street, information--lodging, information--minimum-speed-30, information--minimum-speed-40,
    information--minimum-speed-50, information--minimum-speed-60, information--minimum-speed-70, information--minimum-speed-80,
    information--motorway, information--motorway-exit-ahead, information--parking, information--pedestrians-crossing,
    information--road-bump, information--telephone, information--tram-bus-stop, information--tunnel, regulatory--all-directions-permitted,
    regulatory--bicycles-and-buses-only, regulatory--bicycles-only, regulatory--buses-only, regulatory--detour-left,
    regulatory--detour-right, regulatory--dual-path-bicycles-and-pedestrians, regulatory--dual-path-pedestrians-and-bicycles,
    regulatory--end-of-bicycles-only, regulatory--end-of-buses-only, regulatory--end-of-maximum-speed-limit-100,
    regulatory--end-of-maximum-speed-limit-110, regulatory--end-of-maximum-speed-limit-120, regulatory--end-of-maximum-speed-limit-130,
    regulatory--end-of-maximum-speed-limit-30, regulatory--end-of-maximum-speed-limit-40, regulatory--end-of-maximum-speed-limit-50,
    regulatory--end-of-maximum-speed-limit-60, regulatory--end-of-maximum-speed-limit-70, regulatory--end-of-maximum-speed-limit-80,
    regulatory--end-of-maximum-speed-limit-90, regulatory--end-of-no-overtaking, regulatory--end-of-no-overtaking-by-heavy-goods-vehicles,
    regulatory--end-of-no-parking, regulatory--end-of-parking-zone, regulatory--end-of-pedestrians-only,
    regulatory--end-of-priority-road, regulatory--end-of-prohibition, regulatory--end-of-shared-path-pedestrians-and-bicycles,
    regulatory--end-of-speed-limit-zone, regulatory--equestrians-only, regulatory--give-way-to-oncoming-traffic,
    regulatory--go-straight, regulatory--go-straight-or-turn-left, regulatory--go-straight-or-turn-right,
    regulatory--height-limit, regulatory--keep-left, regulatory--keep-right, regulatory--length-limit,
    regulatory--low-beam-headlights, regulatory--maximum-speed-limit-10, regulatory--maximum-speed-limit-100,
    regulatory--maximum-speed-limit-110, regulatory--maximum-speed-limit-120, regulatory--maximum-speed-limit-130,
    regulatory--maximum-speed-limit-15, regulatory--maximum-speed-limit-20, regulatory--maximum-speed-limit-25,
    regulatory--maximum-speed-limit-30, regulatory--maximum-speed-limit-35, regulatory--maximum-speed-limit-40,
    regulatory--maximum-speed-limit-45, regulatory--maximum-speed-limit-5, regulatory--maximum-speed-limit-50,
    regulatory--maximum-speed-limit-60, regulatory--maximum-speed-limit-70, regulatory--maximum-speed-limit-80,
    regulatory--maximum-speed-limit-90, regulatory--minimum-safe-distance, regulatory--motorcycles-only,
    regulatory--no-bicycles, regulatory--no-buses, regulatory--no-carts, regulatory--no-entry, regulatory--no-equestrians,
    regulatory--no-heavy-goods-vehicles, regulatory--no-horn, regulatory--no-left-turn, regulatory--no-motor-vehicles,
    regulatory--no-motorcycles, regulatory--no-overtaking, regulatory--no-overtaking-by-heavy-goods-vehicles,
    regulatory--no-parking, regulatory--no-pedestrians, regulatory--no-pedestrians-or-bicycles, regulatory--no-right-turn,
    regulatory--no-stopping, regulatory--no-straight-through, regulatory--no-tractors, regulatory--no-trailers,
    regulatory--no-turns, regulatory--no-u-turn, regulatory--no-vehicles-carrying-dangerous-goods, regulatory--no-vehicles-carrying-dangerous-water-pollutants,
    regulatory--no-vehicles-carrying-explosives, regulatory--one-way-left, regulatory--one-way-right,
    regulatory--one-way-straight, regulatory--pass-on-either-side, regulatory--pedestrians-only, regulatory--priority-over-oncoming-vehicles,
    regulatory--priority-road, regulatory--road-closed, regulatory--road-closed-to-vehicles, regulatory--roundabout,
    regulatory--shared-path-pedestrians-and-bicycles, regulatory--snow-chains, regulatory--speed-limit-zone,
    regulatory--stop, regulatory--stop-signals, regulatory--trams-only, regulatory--trucks-only, regulatory--turn-left,
    regulatory--turn-left-ahead, regulatory--turn-left-or-right, regulatory--turn-right, regulatory--turn-right-ahead,
    regulatory--u-turn, regulatory--weight-limit, regulatory--width-limit, regulatory--yield, warning--bicycles-crossing,
    warning--camel-crossing, warning--camera, warning--carts, warning--children, warning--crossroads,
    warning--crossroads-with-priority-to-the-right, warning--curve-left, warning--curve-right, warning--dangerous-crosswinds-left,
    warning--dangerous-crosswinds-right, warning--dip, warning--disabled-persons-crossing, warning--divided-highway,
    warning--divided-highway-ends, warning--domestic-animals, warning--double-curve-first-left, warning--double-curve-first-right,
    warning--electricity, warning--elephant-crossing, warning--equestrians-crossing, warning--falling-rocks-or-debris-left,
    warning--falling-rocks-or-debris-right, warning--foggy-road, warning--ford, warning--hairpin-curve-left,
    warning--hairpin-curve-right, warning--height-restriction, warning--icy-road, warning--junction-with-a-side-road-perpendicular-left,
    warning--junction-with-a-side-road-perpendicular-right, warning--loose-road-surface, warning--low-flying-aircraft,
    warning--narrow-bridge, warning--offset-roads, warning--opening-or-swing-bridge, warning--other-danger,
    warning--pass-left-or-right, warning--pavement-ends, warning--pedestrians-crossing, warning--quay-or-river-bank,
    warning--railroad-crossing, warning--railroad-crossing-with-barriers, warning--railroad-crossing-without-barriers,
    warning--road-bump, warning--road-narrows, warning--road-narrows-left, warning--road-narrows-right,
    warning--roadworks, warning--roundabout, warning--school-zone, warning--slippery-road-surface, warning--snowmobiles,
    warning--soft-shoulder, warning--speed-camera, warning--steep-ascent, warning--steep-descent, warning--stop-ahead,
    warning--t-roads, warning--tractors, warning--traffic-merges-left, warning--traffic-merges-right,
    warning--traffic-queues-likely, warning--traffic-signals, warning--trams-crossing, warning--tunnel,
    warning--turn-left, warning--turn-right, warning--two-way-traffic, warning--uneven-road, warning--width-restriction,
    warning--wild-animals, warning--winding-road-first-left, warning--winding-road-first-right, warning--y-roads,
    warning--yield-ahead]
  mutcd: [complementary--both-directions, complementary--camera, complementary--chevron-left, complementary--chevron-right,
    complementary--detour, complementary--distance, complementary--keep-left, complementary--keep-right,
    complementary--maximum-speed-limit-10, complementary--maximum-speed-limit-15, complementary--maximum-speed-limit-20,
    complementary--maximum-speed-limit-25, complementary--maximum-speed-limit-30, complementary--maximum-speed-limit-35,
    complementary--maximum-speed-limit-40, complementary--maximum-speed-limit-45, complementary--maximum-speed-limit-50,
    complementary--maximum-speed-limit-55, complementary--obstacle-delineator, complementary--one-direction-left,
    complementary--one-direction-right, complementary--time-restrictions, complementary--tow-away-zone,
    complementary--trucks, complementary--turn-left, complementary--turn-right, information--airport,
    information--bike-route, information--bus-stop, information--camp, information--charging-station,
    information--disabled-persons, information--emergency-facility, information--food, information--gas-station,
    information--highway-exit, information--highway-interstate-route, information--hospital, information--interstate-route,
    information--lodging, information--park-and-ride, information--parking, information--rest-area, information--telephone,
    regulatory--all-way, regulatory--bicycle-parking, regulatory--bicycles-only, regulatory--buses-only,
    regulatory--do-not-block-intersection, regulatory--do-not-pass, regulatory--dual-lanes-go-left-or-right,
    regulatory--dual-lanes-go-straight-on-left, regulatory--dual-lanes-go-straight-on-right, regulatory--dual-lanes-turn-left,
    regulatory--dual-lanes-turn-left-or-straight, regulatory--dual-lanes-turn-right-or-straight, regulatory--end-of-school-zone,
    regulatory--go-straight, regulatory--go-straight-or-turn-left, regulatory--go-straight-or-turn-right,
    regulatory--in-street-pedestrian-crossing, regulatory--keep-left, regulatory--keep-right, regulatory--lane-control,
    regulatory--left-turn-yield-on-green, regulatory--maximum-speed-limit-10, regulatory--maximum-speed-limit-15,
    regulatory--maximum-speed-limit-20, regulatory--maximum-speed-limit-25, regulatory--maximum-speed-limit-30,
    regulatory--maximum-speed-limit-35, regulatory--maximum-speed-limit-40, regulatory--maximum-speed-limit-45,
    regulatory--maximum-speed-limit-5, regulatory--maximum-speed-limit-50, regulatory--maximum-speed-limit-55,
    regulatory--maximum-speed-limit-60, regulatory--maximum-speed-limit-65, regulatory--maximum-speed-limit-70,
    regulatory--maximum-speed-limit-75, regulatory--maximum-speed-limit-80, regulatory--maximum-speed-limit-85,
    regulatory--no-bicycles, regulatory--no-entry, regulatory--no-equestrians, regulatory--no-heavy-goods-vehicles,
    regulatory--no-left-or-u-turn, regulatory--no-left-turn, regulatory--no-motor-vehicles, regulatory--no-parking,
    regulatory--no-parking-or-no-stopping, regulatory--no-pedestrians, regulatory--no-right-turn, regulatory--no-right-turn-on-red,
    regulatory--no-stopping, regulatory--no-straight-through, regulatory--no-turn-on-red, regulatory--no-turns,
    regulatory--no-u-turn, regulatory--no-vehicles-carrying-dangerous-goods, regulatory--one-way-left,
    regulatory--one-way-right, regulatory--one-way-straight, regulatory--parking-restrictions, regulatory--pass-with-care,
    regulatory--radar-enforced, regulatory--reserved-parking, regulatory--reversible-lanes, regulatory--road-closed,
    regulatory--roundabout, regulatory--state-route, regulatory--stop, regulatory--stop-here-on-red-or-flashing-light,
    regulatory--traffic-signal-photo-enforced, regulatory--truck-route, regulatory--turn-left, regulatory--turn-left-or-right,
    regulatory--turn-right, regulatory--turning-vehicles-yield-to-pedestrians, regulatory--u-turn, regulatory--weight-limit,
    regulatory--wrong-way, regulatory--yield, regulatory--your-speed, warning--added-lane-left, warning--added-lane-right,
    warning--bear-crossing, warning--bicycles-crossing, warning--bus-stop-ahead, warning--camel-crossing,
    warning--children, warning--construction-ahead, warning--crossroads, warning--curve-left, warning--curve-right,
    warning--dangerous-crosswinds-left, warning--dangerous-crosswinds-right, warning--dead-end, warning--detour-ahead,
    warning--dip, warning--disabled-persons-crossing, warning--divided-highway, warning--divided-highway-ends,
    warning--domestic-animals, warning--double-curve-first-left, warning--double-curve-first-right, warning--double-reverse-curve-left,
    warning--double-reverse-curve-right, warning--double-turn-first-left, warning--double-turn-first-right,
    warning--electricity, warning--emergency-vehicles, warning--equestrians-crossing, warning--falling-rocks-or-debris-left,
    warning--falling-rocks-or-debris-right, warning--golf-carts-crossing, warning--hairpin-curve-left,
    warning--hairpin-curve-right, warning--height-restriction, warning--horizontal-alignment-left, warning--horizontal-alignment-right,
    warning--junction-with-a-side-road-acute-left, warning--junction-with-a-side-road-acute-right, warning--junction-with-a-side-road-perpendicular-left,
    warning--junction-with-a-side-road-perpendicular-right, warning--kangaloo-crossing, warning--keep-left,
    warning--keep-right, warning--loop-270-degree, warning--loose-road-surface, warning--low-flying-aircraft,
    warning--motorcycles-crossing, warning--narrow-bridge, warning--no-passing-zone, warning--offset-roads,
    warning--opening-or-swing-bridge, warning--other-danger, warning--pass-left-or-right, warning--pavement-ends,
    warning--pedestrians-crossing, warning--playground, warning--quay-or-river-bank, warning--railroad-crossing,
    warning--railroad-crossing-with-barriers, warning--railroad-crossing-without-barriers, warning--railroad-intersection,
    warning--reduced-maximum-speed-limit, warning--road-bump, warning--road-narrows, warning--road-narrows-left,
    warning--road-narrows-right, warning--roadworks, warning--roundabout, warning--school-zone, warning--slippery-road-surface,
    warning--slow, warning--snowmobiles, warning--soft-shoulder, warning--speed-camera, warning--steep-ascent,
    warning--steep-descent, warning--stop-ahead, warning--t-roads, warning--texts, warning--tractors,
    warning--traffic-merges-left, warning--traffic-merges-right, warning--traffic-queues-likely, warning--traffic-signals,
    warning--trams-crossing, warning--trucks-crossing, warning--trucks-rollover, warning--tunnel, warning--turn-left,
    warning--turn-left-or-right, warning--turn-right, warning--two-way-traffic, warning--uneven-road,
    warning--width-restriction, warning--wild-animals, warning--winding-road-first-left, warning--winding-road-first-right,
    warning--y-roads, warning--yield-ahead]
training:
  steps_by_round: [4500, 3000, 4500, 2500, 6000, 3800]
  temperature: 0.89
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
    faces:
      what: Mapillary's sign faces and logos, as SVG
      from: the npm package @rapideditor/mapillary_sprite_source, version 1.8.0
      terms: MIT
    teacher:
      what: road-segmentation-adas-0001, by which the road, kerb and paint of gtsdb, street-signs, cracks,
        austin, roads and seoul are model-labelled; and YOLOX-nano, by which vehicles and unboxed traffic
        lights are
      from: Intel's Open Model Zoo, and https://github.com/Megvii-BaseDetection/YOLOX
      terms: Apache-2.0
scores:
  columns: [crops, clean, darkened, blurred, compressed]
  by_source:
    gtsrb: [2970, 0.993, 0.991, 0.961, 0.919]
    gtsdb: [71, 1.0, 1.0, 1.0, 0.972]
    street-signs: [25, 0.92, 0.92, 0.88, 0.92]
    indonesia: [90, 0.956, 0.956, 0.956, 0.956]
  by_type:
    information--parking: [71, 0.96, 0.96, 0.96, 0.96]
    information--pedestrians-crossing: [29, 0.9, 0.9, 0.9, 0.9]
    regulatory--end-of-maximum-speed-limit-80: [36, 0.97, 0.97, 0.92, 0.94]
    regulatory--end-of-no-overtaking: [30, 0.93, 0.93, 0.93, 0.9]
    regulatory--end-of-no-overtaking-by-heavy-goods-vehicles: [30, 0.97, 1.0, 0.73, 0.9]
    regulatory--end-of-prohibition: [30, 1.0, 1.0, 1.0, 0.97]
    regulatory--go-straight: [90, 1.0, 1.0, 0.92, 0.94]
    regulatory--go-straight-or-turn-left: [30, 0.93, 0.93, 0.9, 0.83]
    regulatory--go-straight-or-turn-right: [30, 1.0, 1.0, 1.0, 1.0]
    regulatory--keep-left: [31, 1.0, 1.0, 1.0, 1.0]
    regulatory--keep-right: [156, 1.0, 1.0, 1.0, 0.99]
    regulatory--maximum-speed-limit-100: [91, 1.0, 1.0, 0.93, 0.84]
    regulatory--maximum-speed-limit-120: [92, 1.0, 0.97, 0.91, 0.73]
    regulatory--maximum-speed-limit-20: [30, 0.97, 0.93, 0.8, 0.87]
    regulatory--maximum-speed-limit-30: [156, 0.98, 0.98, 0.96, 0.9]
    regulatory--maximum-speed-limit-50: [152, 1.0, 1.0, 0.99, 0.93]
    regulatory--maximum-speed-limit-60: [91, 1.0, 1.0, 0.98, 0.88]
    regulatory--maximum-speed-limit-70: [153, 1.0, 0.99, 0.97, 0.92]
    regulatory--maximum-speed-limit-80: [124, 1.0, 0.98, 0.92, 0.74]
    regulatory--no-entry: [90, 0.99, 0.99, 0.99, 0.77]
    regulatory--no-heavy-goods-vehicles: [31, 1.0, 1.0, 1.0, 1.0]
    regulatory--no-overtaking: [125, 0.94, 0.97, 0.78, 0.84]
    regulatory--no-overtaking-by-heavy-goods-vehicles: [155, 1.0, 1.0, 0.99, 0.95]
    regulatory--pass-on-either-side: [9, 1.0, 1.0, 1.0, 1.0]
    regulatory--priority-road: [153, 1.0, 0.99, 1.0, 0.92]
    regulatory--road-closed-to-vehicles: [61, 1.0, 1.0, 1.0, 0.98]
    regulatory--roundabout: [31, 1.0, 1.0, 1.0, 0.97]
    regulatory--stop: [68, 1.0, 1.0, 0.96, 0.99]
    regulatory--turn-left-ahead: [30, 1.0, 1.0, 1.0, 1.0]
    regulatory--turn-right-ahead: [62, 1.0, 1.0, 1.0, 1.0]
    regulatory--yield: [154, 1.0, 1.0, 0.99, 0.95]
    warning--bicycles-crossing: [30, 0.9, 0.9, 0.87, 0.83]
    warning--children: [30, 1.0, 1.0, 1.0, 1.0]
    warning--crossroads: [94, 1.0, 1.0, 1.0, 1.0]
    warning--curve-left: [31, 1.0, 1.0, 0.94, 1.0]
    warning--curve-right: [30, 1.0, 1.0, 1.0, 1.0]
    warning--double-curve-first-left: [30, 1.0, 1.0, 0.93, 0.97]
    warning--icy-road: [30, 1.0, 1.0, 1.0, 1.0]
    warning--other-danger: [94, 1.0, 0.99, 1.0, 0.84]
    warning--pedestrians-crossing: [30, 0.97, 0.97, 0.97, 1.0]
    warning--road-narrows-right: [31, 1.0, 1.0, 1.0, 1.0]
    warning--roadworks: [123, 1.0, 1.0, 0.99, 1.0]
    warning--slippery-road-surface: [31, 1.0, 1.0, 1.0, 1.0]
    warning--traffic-signals: [61, 1.0, 1.0, 0.95, 0.95]
    warning--uneven-road: [30, 1.0, 1.0, 1.0, 1.0]
    warning--wild-animals: [60, 1.0, 1.0, 1.0, 0.95]
  calibration:
    columns: [crops, stated, right]
    0 to 0.5: [185, 0.387, 0.319]
    0.5 to 0.7: [242, 0.605, 0.55]
    0.7 to 0.9: [432, 0.814, 0.778]
    0.9 to 0.99: [1374, 0.967, 0.97]
    0.99 to 1: [10391, 0.998, 1.0]
  real_signs_of_drawn_types:
    by_source:
      indonesia: [409, 0.43, 0.43, 0.428, 0.43]
    by_type:
      information--bus-stop: [105, 0.0, 0.0, 0.0, 0.0]
      regulatory--u-turn: [100, 0.1, 0.11, 0.1, 0.12]
      warning--junction-with-a-side-road-perpendicular-left: [102, 0.8, 0.8, 0.8, 0.79]
      warning--railroad-crossing-with-barriers: [102, 0.82, 0.81, 0.81, 0.81]
    calibration:
      columns: [crops, stated, right]
      0 to 0.5: [134, 0.35, 0.172]
      0.5 to 0.7: [169, 0.611, 0.201]
      0.7 to 0.9: [269, 0.809, 0.204]
      0.9 to 0.99: [474, 0.961, 0.392]
      0.99 to 1: [590, 0.996, 0.725]
  tested_only_on_rendered_faces:
    accuracy: 0.947
    complementary: [both-directions, camera, chevron-left, chevron-right, detour, distance, keep-left,
      keep-right, maximum-speed-limit-10, maximum-speed-limit-15, maximum-speed-limit-20, maximum-speed-limit-25,
      maximum-speed-limit-30, maximum-speed-limit-35, maximum-speed-limit-40, maximum-speed-limit-45,
      maximum-speed-limit-50, maximum-speed-limit-55, obstacle-delineator, one-direction-left, one-direction-right,
      priority-route-at-intersection, time-restrictions, tow-away-zone, trucks, turn-left, turn-right]
    information: [airport, bicycles-crossing, bike-route, built-up-area, camera, camp, charging-station,
      children, dead-end, dead-end-left, dead-end-right, disabled-persons, emergency-facility, end-of-built-up-area,
      end-of-limited-access-road, end-of-living-street, end-of-motorway, food, gas-station, highway-exit,
      highway-interstate-route, hospital, interstate-route, limited-access-road, living-street, lodging,
      minimum-speed-30, minimum-speed-40, minimum-speed-50, minimum-speed-60, minimum-speed-70, minimum-speed-80,
      motorway, motorway-exit-ahead, park-and-ride, rest-area, road-bump, telephone, tram-bus-stop, tunnel]
    regulatory: [all-directions-permitted, all-way, bicycle-parking, bicycles-and-buses-only, bicycles-only,
      buses-only, detour-left, detour-right, do-not-block-intersection, do-not-pass, dual-lanes-go-left-or-right,
      dual-lanes-go-straight-on-left, dual-lanes-go-straight-on-right, dual-lanes-turn-left, dual-lanes-turn-left-or-straight,
      dual-lanes-turn-right-or-straight, dual-path-bicycles-and-pedestrians, dual-path-pedestrians-and-bicycles,
      end-of-bicycles-only, end-of-buses-only, end-of-maximum-speed-limit-100, end-of-maximum-speed-limit-110,
      end-of-maximum-speed-limit-120, end-of-maximum-speed-limit-130, end-of-maximum-speed-limit-30, end-of-maximum-speed-limit-40,
      end-of-maximum-speed-limit-50, end-of-maximum-speed-limit-60, end-of-maximum-speed-limit-70, end-of-maximum-speed-limit-90,
      end-of-no-parking, end-of-parking-zone, end-of-pedestrians-only, end-of-priority-road, end-of-school-zone,
      end-of-shared-path-pedestrians-and-bicycles, end-of-speed-limit-zone, equestrians-only, give-way-to-oncoming-traffic,
      height-limit, in-street-pedestrian-crossing, lane-control, left-turn-yield-on-green, length-limit,
      low-beam-headlights, maximum-speed-limit-10, maximum-speed-limit-110, maximum-speed-limit-130, maximum-speed-limit-15,
      maximum-speed-limit-25, maximum-speed-limit-35, maximum-speed-limit-40, maximum-speed-limit-45,
      maximum-speed-limit-5, maximum-speed-limit-55, maximum-speed-limit-65, maximum-speed-limit-75, maximum-speed-limit-85,
      maximum-speed-limit-90, minimum-safe-distance, motorcycles-only, no-bicycles, no-buses, no-carts,
      no-equestrians, no-horn, no-left-or-u-turn, no-left-turn, no-motor-vehicles, no-motorcycles, no-parking,
      no-parking-or-no-stopping, no-pedestrians, no-pedestrians-or-bicycles, no-right-turn, no-right-turn-on-red,
      no-stopping, no-straight-through, no-tractors, no-trailers, no-turn-on-red, no-turns, no-u-turn,
      no-vehicles-carrying-dangerous-goods, no-vehicles-carrying-dangerous-water-pollutants, no-vehicles-carrying-explosives,
      one-way-left, one-way-right, one-way-straight, parking-restrictions, pass-with-care, pedestrians-only,
      priority-over-oncoming-vehicles, radar-enforced, reserved-parking, reversible-lanes, road-closed,
      shared-path-pedestrians-and-bicycles, snow-chains, speed-limit-zone, state-route, stop-here-on-red-or-flashing-light,
      stop-signals, traffic-signal-photo-enforced, trams-only, truck-route, trucks-only, turn-left, turn-left-or-right,
      turn-right, turning-vehicles-yield-to-pedestrians, weight-limit, width-limit, wrong-way, your-speed]
    warning: [added-lane-left, added-lane-right, bear-crossing, bus-stop-ahead, camel-crossing, camera,
      carts, construction-ahead, crossroads-with-priority-to-the-right, dangerous-crosswinds-left, dangerous-crosswinds-right,
      dead-end, detour-ahead, dip, disabled-persons-crossing, divided-highway, divided-highway-ends, domestic-animals,
      double-curve-first-right, double-reverse-curve-left, double-reverse-curve-right, double-turn-first-left,
      double-turn-first-right, electricity, elephant-crossing, emergency-vehicles, equestrians-crossing,
      falling-rocks-or-debris-left, falling-rocks-or-debris-right, foggy-road, ford, golf-carts-crossing,
      hairpin-curve-left, hairpin-curve-right, height-restriction, horizontal-alignment-left, horizontal-alignment-right,
      junction-with-a-side-road-acute-left, junction-with-a-side-road-acute-right, junction-with-a-side-road-perpendicular-right,
      kangaloo-crossing, keep-left, keep-right, loop-270-degree, loose-road-surface, low-flying-aircraft,
      motorcycles-crossing, narrow-bridge, no-passing-zone, offset-roads, opening-or-swing-bridge, pass-left-or-right,
      pavement-ends, playground, quay-or-river-bank, railroad-crossing, railroad-crossing-without-barriers,
      railroad-intersection, reduced-maximum-speed-limit, road-bump, road-narrows, road-narrows-left,
      roundabout, school-zone, slow, snowmobiles, soft-shoulder, speed-camera, steep-ascent, steep-descent,
      stop-ahead, t-roads, texts, tractors, traffic-merges-left, traffic-merges-right, traffic-queues-likely,
      trams-crossing, trucks-crossing, trucks-rollover, tunnel, turn-left, turn-left-or-right, turn-right,
      two-way-traffic, width-restriction, winding-road-first-left, winding-road-first-right, y-roads,
      yield-ahead]
weaknesses:
- Most types, and nearly all American faces, were learnt from drawings, and real signs of those types
  are often misnamed. Four such Indonesian types score 0.43, and the two whose real face is like a drawing
  0.8.
- A face unlike any drawing of its type gets another type's name, often confidently. Scores are calibrated
  only for types with real pictures.
- In a trial, drawn limits and warning triangles were most often taken for types with real pictures.
- A shop's logo on a pole may pass as an unknown sign.
- Heavy compression of a small crop confuses speed limits, most of all 80 and 120.
- A limit's label has no unit. Direction boards and text plates are unknown, or no sign.
- A rare type's held-out crops show one or two signs, so its score is rough. The temperature was fitted
  on these same crops.
