# The public data behind the shipped models, by its folder's name in the data folder.
gtsdb:
  what: German Traffic Sign Detection Benchmark (Houben et al. 2013), frames 0 to 599
  from: https://github.com/yedek9118/test-darknet
  commit: 2c0cf90439fb06a44ebf3530841ccc7538b256b8
  terms: public benchmark; cite the paper
  models: [roadnet, signnet, damagenet, markingnet]
gtsdb-labels:
  what: GTSDB's boxes and classes
  from: https://github.com/ZucchiniTang/GTSDB-convert-PASCAL-VOC-xml-format
  commit: 10170f23e1bf1b63e91ec69c476107016a2f34e4
  terms: as GTSDB
  models: [roadnet, signnet, damagenet, markingnet]
gtsrb:
  what: German Traffic Sign Recognition Benchmark (Stallkamp et al. 2011), training part
  from: https://github.com/bazylhorsey/gtsrb
  commit: 90339adc92e013e053a7f5903f5c4af954266dc7
  terms: free to use; cite the paper
  models: [roadnet, signnet, damagenet]
street-signs:
  what: 877 street photos with boxed signs and lights
  from: https://github.com/MuratOzc/traffic-sign-recognition-using-deep-learning
  commit: e680f0da76e08b166607d01f18db7d1687f1c7bb
  terms: CC0
  models: [roadnet, signnet, damagenet]
indonesia:
  what: Indonesian signs in scenes (Roboflow's "road signs", version 2)
  from: https://github.com/hand240503/Yolov8-road-sign-detection
  commit: 0086216a965c10d10f017c0d315c753f075e7195
  terms: CC BY 4.0
  models: [roadnet, signnet, damagenet]
rtk:
  what: Road Traversing Knowledge, with its authors' masks of road, paint, potholes and cracks
  from: https://github.com/ardX/Road-surface-detection-and-differentiation-considering-surface-damages
  commit: 1b7a1ab285bc5212bd9f5daf7e8956101aff1fb2
  terms: CC BY
  models: [roadnet, signnet, damagenet, markingnet]
cracks:
  what: Cracks and Potholes in Road Images (Passos et al.); its masks teach damagenet only
  from: https://github.com/biankatpas/Cracks-and-Potholes-in-Road-Images-Dataset
  commit: 1f200541d2e88596fb9dcd91f4262c1ac5f6202e
  terms: MIT
  models: [roadnet, damagenet, markingnet]
austin:
  what: UT Austin Road Dataset, night frames; the pictures only
  from: https://github.com/rbhdsks/UT_Austin_Road_Dataset
  commit: 7331817f841f6b6f78ca14741954e4eb63ea2895
  terms: CC BY 4.0
  models: [roadnet, signnet, damagenet, markingnet]
roads:
  what: Roboflow's "road_segmentationv1.1"; the pictures only
  from: https://github.com/MakrooOwais/UNET_Road_Segmentation
  commit: a62ec540fd3b0b181946ecb72933d902e5ad9137
  terms: CC BY 4.0
  models: [roadnet, signnet, damagenet, markingnet]
seoul:
  what: Roboflow's "Traffic Light Seoul", version 3; 96 dashcam frames with boxed lights
  from: https://github.com/TemKm/Traffic-Light-Regonition
  commit: 2606669b724b2f6ff3fb7542563433b38dd51628
  terms: public domain
  models: [roadnet, signnet, damagenet, markingnet]
driveai:
  what: drive.ai's 120 sample frames of American town streets
  from: https://github.com/enggen/Deep-Learning-Coursera
  commit: 1407e19c98833d2686a0748db26b594f3102301e
  terms: CC BY 4.0
  models: [roadnet, signnet]
udacity:
  what: Udacity's frames of an American country road in hard shade
  from: https://github.com/peikexin9/deepxplore
  commit: 7ab6a0246c9244195f11ce37ed60b35a1132208e
  terms: MIT
  models: [roadnet, signnet]
bits:
  what: BITSAuto's unmarked roads with kerbs and dappled shade; the pictures only
  from: https://github.com/DragonNebula2004/BITSAuto-Project
  commit: 68115aa24fa1911ae454a1c5149361eaa0df64bb
  terms: CC BY 4.0
  models: [roadnet, signnet]
official:
  what: >-
    The official faces of Germany, Austria, Belgium, France, Poland, Brazil, Canada and Australia,
    as drawn on Wikimedia Commons; the drawings only
  from: https://github.com/osmberlin/osm-traffic-sign-tool
  commit: 8721afe776d29c0e196ad173b5d424df41534d48
  terms: >-
    official designs, mostly in the public domain; Commons gives some drawings, many of the French
    among them, a Creative Commons licence, and each file's page is unchecked
  models: [roadnet, signnet]
mutcd:
  what: The faces of the US Manual on Uniform Traffic Control Devices; the federal ones only
  from: https://github.com/Connor-Tluck/MUTCD_Sign_Viewer
  commit: 8c40e42d35bca78a7cd2fbd2e22f5269ec2ae0b7
  terms: public domain
  models: [roadnet, signnet]
resnet18:
  what: ResNet-18, trained on ImageNet (Wightman et al. 2021)
  from: https://huggingface.co/timm/resnet18.a1_in1k
  terms: Apache-2.0
  models: [signnet]
faces:
  what: Mapillary's sign faces and logos, as SVG
  from: the npm package @rapideditor/mapillary_sprite_source, version 1.8.0
  terms: MIT
  models: [roadnet, signnet, damagenet]
teacher:
  what: >-
    road-segmentation-adas-0001, by which the road, kerb and paint of every source but rtk are
    model-labelled; and YOLOX-nano, by which vehicles and people are
  from: Intel's Open Model Zoo, and https://github.com/Megvii-BaseDetection/YOLOX
  terms: Apache-2.0
  models: [roadnet, signnet, damagenet, markingnet]
