# Written by the code in models/training.
file: roadnet.tflite
sha256: 026512519d959c2417324f5f232adfc756e67a4e11be9fa530394bbeda989f2f
description: Finds signs and traffic lights, and marks road, kerb, paint and obstacles.
input:
  name: image
  width: 768
  height: 448
  multiple: 32
branches:
  detect:
    head: centre_point
    outputs: [heat, box]
    labels: [sign, traffic_light]
  segment:
    head: segmentation
    outputs: [surface]
    labels: [other, road, kerb, paint, obstacle]
training:
  steps_by_round: [6000, 6500, 5000, 3200, 10000, 3400, 700, 3300, 10000]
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
  conditions: [clean, darkened, blurred, compressed]
  gtsdb_signs: 96
  gtsdb_lights: 19
  gtsdb_sign_ap50_with_signnet: [0.926, 0.84, 0.865, 0.865]
  gtsdb_light_ap50_with_signnet: [1.0, 0.842, 0.968, 0.936]
  rtk_road_iou_against_people: [0.896, 0.873, 0.869, 0.857]
  rtk_paint_iou_against_people: [0.588, 0.465, 0.445, 0.501]
  gtsdb_road_iou_against_teacher: [0.914, 0.903, 0.915, 0.906]
  gtsdb_paint_iou_against_teacher: [0.603, 0.61, 0.593, 0.584]
weaknesses:
- Alone, it takes windows and sign backs for traffic lights. It needs signnet's check.
- Its lights, and most of its road and paint, are model-labelled, as are those that score it here.
- It takes some pale kerbs for paint.
- It takes some smooth, blurred road for an obstacle, and doesn't know a bonnet.
- In darkness it loses much of the paint. Real night and rain are unmeasured.
- Most of its streets are German, and most of its boards and street names are drawn.
- It takes a small no-entry sign in dark foliage for a traffic light.
- Alone, it takes shop signs, gables and windows for signs. It needs signnet's check.
