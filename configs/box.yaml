# The settings of `roadcap serve`. They go in the same config file as those of default.yaml.

box:
  device: null              # its name in a fleet; null: the host's name and a hash of its machine id
  folder: /var/lib/roadcap  # for trips, logs, the outbox and what it learns of its camera

  video:
    source: null            # /dev/video0, or rtsp://, http:// or tcp://
    command: null           # in place of a source: a program that writes frames to stdout
    format: mjpeg           # of the command's frames; or yuv420, yuv420-limited or bgr, with a size
    size: null              # as [1280, 720]; a V4L2 camera is asked for it
    fps: null               # to ask of a V4L2 camera
    latency_s: 0.1          # from the light to the frame's arrival
    stall_s: 5.0            # with no frame for this long, it connects again
    camera: null            # a camera file or a preset

  gps:
    source: null            # gpsd://127.0.0.1:2947, or a serial port with NMEA, as /dev/ttyACM0
    baud: 9600
    latency_s: 0.05         # from a fix's own time to its arrival
    stall_s: 5.0

  storage:
    quota_mb: 8000          # for the whole folder
    keep_free_mb: 200       # of its disk
    uncertain_crops: 0      # keep the latest so many that the classifier was unsure of, for retraining
    frames: 0               # keep the latest so many whole frames,
    frame_every_s: 10.0     # this far apart
    parked_s: 300.0         # standing for this long ends a trip

  zones: []                 # where nothing is recorded, each as {lat: 48.1, lon: 11.5, radius_m: 300}

  uplink:
    broker: null            # mqtts://host:8883, or mqtt:// without TLS; null: nothing is sent
    topic: roadcap
    username: null          # null: ROADCAP_MQTT_USERNAME
    password_file: null     # null: ROADCAP_MQTT_PASSWORD
    ca_file: null           # null: the system's authorities
    cert_file: null         # a client certificate,
    key_file: null          # and its key
    crops: false            # send each sign's picture too
    every_s: 30.0           # elements are gathered for this long, since batches compress better
    heartbeat_s: 120.0
    message_kb: 120.0       # larger messages are split; keep it under the broker's limit
    receipts: null          # delete a trip only once a collector has it; null: once one has answered

  status:
    listen: 127.0.0.1:8077  # null: no status page
    token_file: null        # needed beyond loopback; null: ROADCAP_STATUS_TOKEN
