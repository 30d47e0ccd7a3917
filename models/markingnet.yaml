# Written by the code in models/training.
file: markingnet.tflite
sha256: 463b09029a02c91fdcbff9f5764e711ae968251a8e0ef1f83c9c1aa75fb52540
description: Reads lines, edges, crossings and symbols from the road seen from above.
input:
  name: image
  width: 320
  height: 448
  pixel_m: 0.0625
  channels: [blue, green, red, road, kerb, zero, disagreement, seen]
branches:
  read:
    head: markings
    outputs: [lines, areas, style, turn, direction]
    labels: [lane_line, road_edge, stop_line, give_way_line, crosswalk, hatching, arrow, road_text]
training:
  patches_by_round: [43200, 28800]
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
    rtk:
      what: Road Traversing Knowledge, with its authors' masks of road, paint, potholes and cracks
      from: https://github.com/ardX/Road-surface-detection-and-differentiation-considering-surface-damages
      commit: 1b7a1ab285bc5212bd9f5daf7e8956101aff1fb2
      terms: CC BY
    cracks:
      what: Cracks and Potholes in Road Images (Passos et al.); its masks teach damagenet only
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
    seoul:
      what: Roboflow's "Traffic Light Seoul", version 3; 96 dashcam frames with boxed lights
      from: https://github.com/TemKm/Traffic-Light-Regonition
      commit: 2606669b724b2f6ff3fb7542563433b38dd51628
      terms: public domain
    teacher:
      what: road-segmentation-adas-0001, by which the road, kerb and paint of every source but rtk are
        model-labelled; and YOLOX-nano, by which vehicles, people and unboxed traffic lights are
      from: Intel's Open Model Zoo, and https://github.com/Megvii-BaseDetection/YOLOX
      terms: Apache-2.0
scores:
  conditions:
  - as its card has it
  - without classes
  - drawn from the classes
  drawn_patches: 300
  lane_line_recall: [0.91, 0.89, 0.86]
  lane_line_precision: [0.97, 0.95, 0.93]
  road_edge_recall: [0.88, 0.71, 0.69]
  road_edge_precision: [0.99, 0.95, 0.87]
  stop_line_recall: [0.66, 0.63, 0.7]
  stop_line_precision: [0.94, 0.95, 0.87]
  give_way_line_recall: [0.81, 0.81, 0.78]
  give_way_line_precision: [0.95, 0.95, 0.93]
  crosswalk_recall: [0.87, 0.85, 0.85]
  crosswalk_precision: [0.97, 0.97, 0.95]
  hatching_recall: [0.91, 0.91, 0.83]
  hatching_precision: [0.94, 0.94, 0.97]
  arrow_recall: [0.92, 0.92, 0.83]
  arrow_precision: [0.97, 0.96, 0.92]
  road_text_recall: [0.88, 0.87, 0.84]
  road_text_precision: [0.98, 0.97, 0.89]
  style_accuracy: [0.87, 0.87, 0.72]
  turn_accuracy: [0.74, 0.73, 0.67]
weaknesses:
- All of its markings are drawn, and so are the roads that score it here. Expect less on real ones.
- It misses lines near the rim of the picture, and some that are under 10 m long.
- It takes the dashed borders of some crossings for lane lines, and in shade a change of paving for the
  road's edge.
- It finds only part of the edge of a street with low kerbs, or of one along a barrier.
- Where a dashed line turns solid, it may put the change some 10 m out.
- It can't tell which stroke of a double line is the dashed one, so roadcap measures that.
- Real night, rain and snow are unmeasured.
