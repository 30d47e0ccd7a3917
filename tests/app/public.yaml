# What other people's programs rely on; test_public.py holds the product to it.
# Add to it when you add a public name. What has been released is never removed or changed.

# ARGUMENTS in order, then options. `=` takes a value, `...` can be repeated, `!` is required.
commands:
  roadcap: --version
  demo: --config= --json -o/--out= --set=... -v/--verbose
  run:
    FOOTAGE... --anchor= --boxes= --camera= --check --clock-offset= --cluster= --config= --each
    --from= --gps=... --jobs= --json --no-gps -o/--out= --overlay= --redo --set=... --start=
    --time-lapse= --timezone= --to= -v/--verbose
  remap: SURVEY! --camera= --clock-offset= --config= --gps=... --json --set=... -v/--verbose
  merge:
    INPUTS...! --cluster= --codes= --column=... --control= --crs= --jobs= --json --keep-going
    -o/--out=! --redo --region=
  diff:
    OLD! NEW! --change=... --cluster= --codes= --column=... --crs= --jobs= --json -o/--out=!
    --region= --tolerance= --layer= --road-field=... --roads= --roads-crs= --roads-layer= --units=
  view:
    SURVEY! --attribution= --browser/--no-browser --codes= --footage=... --host= --json --port=
    --region= --tiles= --token-file= -v/--verbose --config= --road-field=... --roads= --roads-crs=
    --roads-layer=
  export:
    SURVEY! OUT --all --bbox= --change=... --codes= --crops --crs= --json --kind=... --label=...
    --max-confidence= --min-confidence= --photos/--no-photos --region= --review=... --semicolons
    --since= --until= --footage=... --road-field=... --roads= --roads-crs= --roads-layer= --units=
    --training=
  roads:
    SURVEY! --codes= --crs= --json -o/--out=! --region= --road-field=... --roads=! --roads-crs=
    --roads-layer= --semicolons --units=
  lanes:
    SURVEY! --codes= --crs= --json -o/--out=! --region= --road-field=... --roads= --roads-crs=
    --roads-layer= --units=
  detect: PICTURES...! --config= --crops --json -o/--out=! --set=... -v/--verbose
  gps: FILES...! --json -o/--output=! --timezone=
  calibrate: INPUTS...! --board= --fisheye --json -o/--out=! --overwrite -v/--verbose
  bench: VIDEO! --camera= --config= --gps=... --json --set=... --start= -v/--verbose
  train: FOLDER! --json --length= -o/--out=! --overwrite -v/--verbose
  serve: --config= --set=... -v/--verbose
  doctor: --config= --json --set=... --wait=
  collect:
    BROKER --ca-file= --cert-file= --for= --json --key-file= -o/--out=! --password-file=
    --silent-after= --topic= --username= -v/--verbose
  eval: SURVEY! TRUTH! --json
  model: ""
  model list: --config= --json --memory= --set=...
  model compile: MODEL! --json --key-file= --library --name= -o/--out=! --shape=... --target=
  model inspect: MODEL! --json --key-file= --shape=...
  model bench:
    MODEL! --backend=... --json --key-file= --output=... --plot= --precision= --seconds= --shape=...
    --threads=
  model compare:
    MODEL! OTHER --backend=... --data=... --json --key-file= --mean= --precision= --rgb --scale=
    --shape=... --tolerance= --value=
  model optimize:
    MODEL! --batch= --card= --data= --fold --fp16 --from=... --int8 --json --key-file= --max-drop=
    --mean= -o/--out=! --rgb --scale= --shape=... --size= --to=...
  model encrypt: MODEL! --json --key-file= --new-key --old-key-file= -o/--out=!

# The keys that --json prints, with their types. `[T]` is a list of T, and "*" stands for keys that
# are data, such as kinds of element or names of models.
json:
  run: &summary
    survey: string
    processed_s: number
    elapsed_s: number
    real_time_factor: number
    distance_m: number
    seen_m: number
    elements: {"*": integer}
    length_m: {"*": number}
    doubted: integer
    camera: &camera  # Without GPS it is empty here, and null in a drive.
      mount_deg: {pitch: number, yaw: number, roll: number}
      horizontal_fov_deg: number
      estimated: {"*": {value: number, sigma: number, unit: string}}
      defaulted: [string]
    backends: {"*": string}
    fell_back: {"*": string}
    drives:
      - source: string
        files: integer
        gps: string|null
        start: string|null
        clock: string
        clock_offset_s: number
        camera: *camera
    already_mapped: [string]
    passed_over: [string]
    refused: [string]
    warnings: [string]
    interrupted: boolean
  run --check:
    drives:
      - files: [string]
        duration_s: number
        size: [integer]
        start: string|null
        clock: string
        gps: string|null
        covered: number
        in_survey: boolean
    camera: string
    already_mapped: [string]
    passed_over: [string]
    refused: [string]
    warnings: [string]
  run --each:
    folder: string
    surveys: {"*": string}
    already_mapped: [string]
    processed_s: number
    elapsed_s: number
    refused: [string]
    warnings: [string]
  remap: {<<: *summary, drives: []}
  export: {file: string, elements: integer, beside: [string], warnings: [string]}
  roads:
    file: string
    roads: integer
    roads_driven: integer
    driven_m: number
    not_driven_m: number
    off_network_m: number
    keeps: string
    proposed: {"*": integer}
    beside: [string]
    warnings: [string]
  lanes:
    file: string
    lanes: integer
    length_m: number
    undirected_m: number
    keeps: string
    beside: [string]
    warnings: [string]
  eval: &scores
    sign:  # Every kind of point has these.
      "true": integer
      matched: integer
      extra: integer
      precision: number|null
      named_right: integer|null
      median_error_m: number|null
      mean_error_m: number|null
      within_2_sigma: number|null
    "*": &lines  # Lines and areas have these.
      true_m: number
      covered: number|null
      precision: number|null
      extra_m: number
      pieces: integer
      median_error_m: number|null
      styled_right: number|null
  demo:
    <<: *summary
    scores:
      <<: *scores
      crosswalk: &counted {<<: *lines, "true": integer, matched: integer, extra: integer}
      stop_line: *counted
      give_way_line: *counted
      hatching: *counted
      arrow: *counted
  merge:
    map: string
    passes_added: integer
    passes_replaced: integer
    passes_already_merged: integer
    tiles: integer
    elements: {"*": integer}
    doubted: integer
    anchored: integer|null
    elapsed_s: number
    refused: [string]
    warnings: [string]
  diff:
    file: string
    changes: {"*": integer}
    doubted: integer
    beside: [string]
    warnings: [string]
  gps:
    file: string
    format: string
    fixes: integer
    start: string
    end: string
    warnings: [string]
    skipped: [string]
  detect: {folder: string, pictures: integer, boxes: integer, refused: [string]}
  bench:
    stages:
      decode: &stage {seconds: number, calls: integer}
      convert: *stage
      resize: *stage
      roadnet: *stage  # Each model that reads frames has a stage of its name.
      heads: *stage
      naming: *stage
      crops: *stage
      markings: *stage
      picture: *stage
      flow: *stage
      calibration: *stage
      survey: *stage
      mapping: *stage
    video_s: number
    job_s: number
    real_time_factor: number
    decode_only_s: number
    peak_memory_mb: number
  calibrate:
    file: string
    lens:
      width: integer
      height: integer
      fx: number
      fy: number
      cx: number
      cy: number
      distortion: [number]
      model: string
    horizontal_fov_deg: number
    board: string
    searched: integer
    views: integer
    outliers: [string]
    error_px: number
    coverage: number
    warnings: [string]
    refused: [string]
  calibrate SURVEY: {<<: *camera, source: string}
  train:
    card: string
    model: string
    types:
      "*":
        learnt_from: integer
        held_out: integer
        right_before: number|null
        right_after: number|null
    refused: [string]
  view: {url: string}
  collect:
    messages: integer
    refused: integer
    boxes:
      - device: string
        last_heard: string|null
        silent: boolean
        state: string|null
        problems: [string]
  doctor: {ready: boolean, checks: [{name: string, verdict: string, text: string}]}
  model list:
    models: {"*": {file: string, backend: [string], branches: {"*": string}}}
    backends:
      {litert: boolean, openvino: boolean, onnxruntime: boolean, mnn: boolean, ncnn: boolean,
       native: boolean}
    memory:  # It is null without --memory.
      peak_mb: number
      lines:
        - name: string
          backend: string
          weights: number|null
          feature_maps: number|null
          model_buffer: number|null
          overhead: number|null
  model inspect:
    format: string
    file_mb: number
    inputs: {"*": string}
    outputs: {"*": string}
    operators:
      - {kind: string, inputs: [string], outputs: {"*": string}, macs: integer, stage: integer}
    branches: [{serves: [string], operators: integer, macs: integer}]
    macs: integer|null
    memory_mb: {weights: number, feature_maps: number, model_buffer: number, total: number}
    no_graph: string
    compiler_lacks: {"*": integer}
  model bench:
    model: string
    estimate_mb: number|null
    trials:
      - asked: string
        backend: string
        ms: &steps
          import: number
          load: number
          session: number
          first run: number
          steady run: number
          close: number
        memory_mb: {<<: *steps, before: number}
        peak_mb: number
        refused: string
  model compare:
    agree: boolean
    backends: [string]
    tolerance: number
    errors: {"*": {"*": number}}
    tensors_walked: integer
    first_divergence:  # It is null if none was found.
      {sample: string, number: integer, operator: string, tensor: string, error: number}
  model optimize:
    file: string
    file_mb: [number]
    operators: [integer]
    inputs: {"*": string}
    outputs: {"*": string}
    int8_layers: integer
    float_layers: [string]
    accuracy: {"*": [number]}
    encrypted: boolean
  model compile:
    folder: string
    files: [string]
    target: string
    flags: [string]
    weights: integer
    tables: integer
    arena: integer
    scratch: integer
    session: integer
    buffers: integer
    flash: integer
    ram: integer
  model encrypt: {file: string, cipher: string}

# The keys of each section. `box.zones` and `models.*.place` are lists of items with those keys.
settings:
  "": region
  box: device folder
  box.gps: baud latency_s source stall_s
  box.status: listen token_file
  box.storage: frame_every_s frames keep_free_mb parked_s quota_mb uncertain_crops
  box.uplink:
    broker ca_file cert_file crops every_s heartbeat_s key_file message_kb password_file receipts
    topic username
  box.video: camera command format fps latency_s size source stall_s
  box.zones: lat lon radius_m
  review.fields.*: choices kinds title type
  engine: backend cores device key_file memory_budget_mb options precision threads
  footage: upside_down
  gps: find_offset longest_gap_s sigma_m
  mapping:
    keep_picture line_range_m min_confidence min_line_confidence min_sightings shortest_line_m
  models.*:
    auto_crop backend card cores device enabled file key_file options pixels precision skip_bottom skip_top
    threads
  models.*.branches.*: backend enabled every_m from_mps idle_every_m min_score
  models.*.place: after backend operators
  models.*.zoom: enabled every_m from_mps times window
  sampling: assumed_speed_mps longest_s shortest_s

# Columns, in their order.
csv:
  detect: image x1 y1 x2 y2 kind label score text value unit category
  diff:
    id kind name label code lat lon unit region facing_deg height_m size_m sightings review
    condition note confidence doubt sigma_m time source source_s first_s last_s sigma_gps_m
    sigma_geometry_m passes misses first_seen last_seen change was element machine_label photo
    photo_before style colour double length_m aside_m area_m2 reason outline
    width_m wear turn heading_deg design category text value plate_of
    face_width_m face_height_m altitude_m profile standard_size mounting_height_m support
  export:
    id kind name label code lat lon unit region facing_deg height_m size_m sightings review
    condition note confidence doubt sigma_m time source source_s first_s last_s sigma_gps_m
    sigma_geometry_m machine_label photo style colour double length_m aside_m area_m2 reason outline
    width_m wear turn heading_deg design category text value plate_of
    face_width_m face_height_m altitude_m profile standard_size mounting_height_m support
  export --crs --photos:
    id kind name label code lat lon x y unit region facing_deg height_m size_m sightings review
    condition note confidence doubt sigma_m time source source_s first_s last_s sigma_gps_m
    sigma_geometry_m machine_label photo style colour double length_m aside_m area_m2 reason outline
    width_m wear turn heading_deg design category text value plate_of
    face_width_m face_height_m altitude_m profile standard_size mounting_height_m support
  export MAP:
    id kind name label code lat lon unit region facing_deg height_m size_m sightings review
    condition note confidence doubt sigma_m time source source_s first_s last_s sigma_gps_m
    sigma_geometry_m passes misses first_seen last_seen machine_label photo style colour double
    length_m aside_m area_m2 reason outline
    width_m wear turn heading_deg design category text value plate_of
    face_width_m face_height_m altitude_m profile standard_size mounting_height_m support
  export --roads:
    id kind name label code lat lon unit region facing_deg height_m size_m sightings review
    condition note confidence doubt sigma_m time source source_s first_s last_s sigma_gps_m
    sigma_geometry_m machine_label photo style colour double length_m aside_m area_m2 reason outline
    width_m wear turn heading_deg design category text value plate_of
    face_width_m face_height_m altitude_m profile standard_size mounting_height_m support
    road road_name route station_m milepost offset_m side direction road_match end_station_m
    end_milepost
  roads:
    road road_name route from_m to_m length_m from_milepost to_milepost driven driven_forward
    driven_backward lanes lanes_forward lanes_backward lane_width_m road_width_m turn_lanes_forward
    turn_lanes_backward maxspeed_forward maxspeed_backward maxspeed_unit
  striping: road road_name route kind style double colour elements length_m area_m2 wear worn_m
  gps: time lat lon altitude_m hdop speed_mps course_deg

# Each module's `__all__`: a function's parameters, or a class's members. A default of `...` is a
# function or a container. What is `internal` is promised to nobody.
imports:
  roadcap.app.api:
    Element:
      attributes: geometry properties __geo_interface__
      methods:
        photo: ()
      internal: __init__
    Elements:
      bases: list
      attributes: __geo_interface__
    InputError:
      bases: Exception
      methods:
        __init__: (where, cause, remedy, line=None)
      internal: joined
    diff:
      (old, new, out, *, change=(), tolerance=None, columns=None, crs=None, region=None, codes=None,
      jobs=1, on_progress=..., layer=None, roads=None, road_fields=None, roads_crs=None,
      roads_layer=None, units='metric')
    export:
      (survey, out, *, kind=(), label=(), review=(), min_confidence=0.0, max_confidence=1.0,
      since=None, until=None, bbox=None, change=(), region=None, codes=None, crs=None, photos=None,
      semicolons=False, crops=False, roads=None, road_fields=None, roads_crs=None, roads_layer=None,
      units='metric', footage=(), training=False)
    merge:
      (surveys, out, *, control=None, columns=None, crs=None, region=None, codes=None, redo=False,
      keep_going=False, jobs=1, on_progress=...)
    read:
      (survey, *, kind=(), label=(), review=(), min_confidence=0.0, max_confidence=1.0, since=None,
      until=None, bbox=None, change=(), region=None, codes=None)
    run:
      (footage, survey, *, gps=(), camera=None, start=None, config=None, settings=None, redo=False,
      on_progress=...)
  roadcap.engine:
    Backend:
      attributes:
        modules extra formats precisions chatter needs_files frees_runners holds_gil runs_branches
        device quantisation
      methods:
        __init__: (job)
        installed: ()
        circumstances: ()
        prepare: ()
        check: (graph)
        runner: ()
    Forecast:
      attributes: lines peak_mb
      internal: __init__
    Graph:
      attributes: tensors operators inputs outputs
      methods:
        __init__: (tensors, operators, inputs, outputs)
        constants: ()
    Job:
      attributes: model device threads precision options input_shapes protected
      methods:
        __init__:
          (model, device, threads, precision, options=..., input_shapes=..., protected=False)
    Model:
      methods:
        load: (source, *, weights=None, key=None, cipher=None)
        session:
          (backend='litert', threads=1, *, device=None, precision='fp32', options=None, cores=(),
          input_shapes=None, branches=(), place=(), requests=2)
      internal: __init__ protect_alike opened
    ModelError:
      bases: Exception
    Place:
      attributes: backend outputs after operators
      methods:
        __init__: (backend, outputs=(), after=(), operators=())
    Runner:
      attributes: inputs outputs
      methods:
        run: ()
        run_for: (outputs)
        bind: (name, buffer)
    Session:
      of instances: inputs outputs quantisation stages backend
      methods:
        run: (outputs=None)
        bind: (buffers)
        submit: (inputs=None, outputs=None, callback=None)
        close: ()
        __enter__: ()
      internal: __init__
    Stage:
      attributes: backend device outputs operators why fell_back
      internal: __init__ places
    UnsupportedError:
      bases: ModelError
    forecast: (models, budget_mb=None)
    register_cipher: (name, decrypt)
    register_key: (key, cipher='aes-256-gcm')
  roadcap.pipelines.perception.heads:
    Box:
      attributes: corners kind score names crop on_road outline label
      methods:
        __init__: (corners, kind, score, names=(), crop=None, on_road=None, outline=(), verdict=None)
      internal: verdict
    Findings:
      attributes: boxes paint edges traces road
      methods:
        __init__: (boxes=..., paint=..., edges=..., traces=..., road=None)
    Form:
      attributes: shape flat
      internal: model_config
    Head:
      methods:
        read: (into)
      internal: __init__
    HeadSetup:
      attributes: outputs labels view min_score classes channels_first forms options
      methods:
        __init__:
          (outputs, labels, view, min_score, classes=None, channels_first=False, forms=...,
          options=...)
        channels_last: (output)
        option: (name, *choices)
        allow: (*options)
        require_classes: (count)
        boxes: (corners, scores, classes, same_iou=1)
    Segmentation:
      methods:
        __init__: (setup)
        read: (into)
      internal: classes_at mask winners
    View:
      attributes: frame rows filled input columns part end origin input_px
      methods:
        __init__: (frame, rows, filled, input, columns=None)
        cell_px: (output)
