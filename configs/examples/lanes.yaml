# Intel's model segments the road, for the picture and the lines; roadnet still finds the signs.
# roadcap run drive.mp4 --gps drive.gpx --config lanes.yaml --set models.adas.file=road-segmentation-adas-0001.xml ...
models:
  roadnet:
    branches:
      segment: {enabled: false}
  adas:
    card: adas-card.yaml
    backend: openvino
    branches:
      segment: {every_m: 2}
