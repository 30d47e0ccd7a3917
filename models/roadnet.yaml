# Written by the recipe in models/training.
file: roadnet.tflite
sha256: 22a11652f7f88fc5310d90d12d0ff41a5d5befb38fd121064409a2123797715d
description: Finds signs of any type, and tells road, kerb and paint apart.
input:
  name: image
  width: 768
  height: 448
  multiple: 32
branches:
  detect:
    head: centre_point
    outputs:
    - heat
    - box
    labels:
    - sign
  segment:
    head: segmentation
    outputs:
    - surface
    labels:
    - other
    - road
    - kerb
    - paint
training:
  steps_by_round:
  - 6000
  - 6500
  - 5000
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
    cracks:
      what: Cracks and Potholes in Road Images; the pictures only
      from: https://github.com/biankatpas/Cracks-and-Potholes-in-Road-Images-Dataset
      commit: 1f200541d2e88596fb9dcd91f4262c1ac5f6202e
      terms: MIT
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
  gtsdb_validation_ap50_with_signnet: 0.914
  rtk_validation_road_iou_against_people: 0.923
  rtk_validation_paint_iou_against_people: 0.37
  gtsdb_validation_road_iou_against_teacher: 0.898
  gtsdb_validation_paint_iou_against_teacher: 0.592
