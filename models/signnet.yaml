# Written by the recipe in models/training.
file: signnet.tflite
sha256: dd5fffdd1d1be4f1fa6989df38064ac40c6ce0a939192bf9e1b46259d37bbe82
description: Names a cropped sign, or says that it is no sign.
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
    outputs:
    - logits
    labels:
    - not-a-sign
    - unknown
    - complementary--chevron-left
    - complementary--chevron-right
    - complementary--obstacle-delineator
    - information--bus-stop
    - information--dead-end
    - information--disabled-persons
    - information--end-of-living-street
    - information--end-of-motorway
    - information--gas-station
    - information--hospital
    - information--interstate-route
    - information--limited-access-road
    - information--living-street
    - information--motorway
    - information--parking
    - information--pedestrians-crossing
    - information--road-bump
    - information--tram-bus-stop
    - regulatory--bicycles-only
    - regulatory--buses-only
    - regulatory--do-not-pass
    - regulatory--dual-path-bicycles-and-pedestrians
    - regulatory--dual-path-pedestrians-and-bicycles
    - regulatory--end-of-maximum-speed-limit-100
    - regulatory--end-of-maximum-speed-limit-120
    - regulatory--end-of-maximum-speed-limit-30
    - regulatory--end-of-maximum-speed-limit-40
    - regulatory--end-of-maximum-speed-limit-50
    - regulatory--end-of-maximum-speed-limit-60
    - regulatory--end-of-maximum-speed-limit-70
    - regulatory--end-of-maximum-speed-limit-80
    - regulatory--end-of-maximum-speed-limit-90
    - regulatory--end-of-no-overtaking
    - regulatory--end-of-no-overtaking-by-heavy-goods-vehicles
    - regulatory--end-of-priority-road
    - regulatory--end-of-prohibition
    - regulatory--end-of-speed-limit-zone
    - regulatory--give-way-to-oncoming-traffic
    - regulatory--go-straight
    - regulatory--go-straight-or-turn-left
    - regulatory--go-straight-or-turn-right
    - regulatory--height-limit
    - regulatory--keep-left
    - regulatory--keep-right
    - regulatory--maximum-speed-limit-10
    - regulatory--maximum-speed-limit-100
    - regulatory--maximum-speed-limit-110
    - regulatory--maximum-speed-limit-120
    - regulatory--maximum-speed-limit-130
    - regulatory--maximum-speed-limit-15
    - regulatory--maximum-speed-limit-20
    - regulatory--maximum-speed-limit-25
    - regulatory--maximum-speed-limit-30
    - regulatory--maximum-speed-limit-35
    - regulatory--maximum-speed-limit-40
    - regulatory--maximum-speed-limit-45
    - regulatory--maximum-speed-limit-5
    - regulatory--maximum-speed-limit-50
    - regulatory--maximum-speed-limit-55
    - regulatory--maximum-speed-limit-60
    - regulatory--maximum-speed-limit-65
    - regulatory--maximum-speed-limit-70
    - regulatory--maximum-speed-limit-75
    - regulatory--maximum-speed-limit-80
    - regulatory--maximum-speed-limit-85
    - regulatory--maximum-speed-limit-90
    - regulatory--no-bicycles
    - regulatory--no-buses
    - regulatory--no-entry
    - regulatory--no-heavy-goods-vehicles
    - regulatory--no-left-turn
    - regulatory--no-motor-vehicles
    - regulatory--no-motorcycles
    - regulatory--no-overtaking
    - regulatory--no-overtaking-by-heavy-goods-vehicles
    - regulatory--no-parking
    - regulatory--no-pedestrians
    - regulatory--no-right-turn
    - regulatory--no-stopping
    - regulatory--no-straight-through
    - regulatory--no-turn-on-red
    - regulatory--no-u-turn
    - regulatory--one-way-left
    - regulatory--one-way-right
    - regulatory--one-way-straight
    - regulatory--pass-on-either-side
    - regulatory--pedestrians-only
    - regulatory--priority-over-oncoming-vehicles
    - regulatory--priority-road
    - regulatory--radar-enforced
    - regulatory--road-closed
    - regulatory--road-closed-to-vehicles
    - regulatory--roundabout
    - regulatory--shared-path-pedestrians-and-bicycles
    - regulatory--speed-limit-zone
    - regulatory--stop
    - regulatory--turn-left
    - regulatory--turn-left-ahead
    - regulatory--turn-left-or-right
    - regulatory--turn-right
    - regulatory--turn-right-ahead
    - regulatory--u-turn
    - regulatory--weight-limit
    - regulatory--width-limit
    - regulatory--wrong-way
    - regulatory--yield
    - warning--bicycles-crossing
    - warning--children
    - warning--crossroads
    - warning--curve-left
    - warning--curve-right
    - warning--domestic-animals
    - warning--double-curve-first-left
    - warning--double-curve-first-right
    - warning--falling-rocks-or-debris-right
    - warning--hairpin-curve-left
    - warning--hairpin-curve-right
    - warning--height-restriction
    - warning--icy-road
    - warning--junction-with-a-side-road-perpendicular-left
    - warning--junction-with-a-side-road-perpendicular-right
    - warning--narrow-bridge
    - warning--other-danger
    - warning--pedestrians-crossing
    - warning--railroad-crossing
    - warning--railroad-crossing-with-barriers
    - warning--railroad-crossing-without-barriers
    - warning--road-bump
    - warning--road-narrows
    - warning--road-narrows-left
    - warning--road-narrows-right
    - warning--roadworks
    - warning--roundabout
    - warning--school-zone
    - warning--slippery-road-surface
    - warning--speed-camera
    - warning--steep-ascent
    - warning--steep-descent
    - warning--stop-ahead
    - warning--t-roads
    - warning--traffic-merges-left
    - warning--traffic-merges-right
    - warning--traffic-queues-likely
    - warning--traffic-signals
    - warning--trams-crossing
    - warning--turn-left
    - warning--turn-right
    - warning--two-way-traffic
    - warning--uneven-road
    - warning--wild-animals
    - warning--winding-road-first-left
    - warning--winding-road-first-right
    - warning--y-roads
    - warning--yield-ahead
training:
  steps_by_round:
  - 4500
  - 3000
  - 4500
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
      what: Road Traversing Knowledge, with its authors' masks of road and paint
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
    faces:
      what: Mapillary's sign faces and logos, as SVG
      from: the npm package @rapideditor/mapillary_sprite_source, version 1.8.0
      terms: MIT
    teacher:
      what: road-segmentation-adas-0001, by which the road, kerb and paint of gtsdb, cracks, austin and
        roads are model-labelled; and YOLOX-nano, by which vehicles are
      from: Intel's Open Model Zoo, and https://github.com/Megvii-BaseDetection/YOLOX
      terms: Apache-2.0
scores:
  gtsrb_validation_accuracy: 0.993
  street-signs_validation_accuracy: 0.92
  indonesia_validation_accuracy: 0.944
