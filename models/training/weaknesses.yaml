# Where the shipped models fail, for their cards. Look again after any training.
roadnet:
  - Alone, it takes windows and sign backs for traffic lights. It needs signnet's check.
  - Its lights, and most of its road and paint, are model-labelled, as are those that score it here.
  - It takes some pale kerbs for paint.
  - It takes some smooth, blurred road for an obstacle, and doesn't know a bonnet.
  - In darkness it loses much of the paint. Real night and rain are unmeasured.
  - Most of its streets are German, and most of its boards and street names are drawn.
  - It takes a small no-entry sign in dark foliage for a traffic light.
  - Alone, it takes shop signs, gables and windows for signs. It needs signnet's check.
signnet:
  - Most types, and all American faces, were learnt from drawings. A real face unlike any drawing of
    its type may get another type's name, at times confidently.
  - Types that differ only in a small stroke, such as a curve with a side road, are confused in small
    crops.
  - A shop's board with plain lettering may pass as a street name or a direction board.
  - Heavy compression of a small crop confuses speed limits.
  - A rare type's held-out crops show one or two signs, so its score is rough. The crops of the
    countries with no real pictures are few and model-labelled, and the temperature was fitted on them.
damagenet:
  - Manhole covers, tar patches and stains are taken for potholes.
  - It learnt from Brazilian roads by day, most of them seen from the roof of a van. In the small,
    blurred dashcam frames of rtk it finds almost no cracks.
  - Compression makes false cracks, and darkness and clouds make false patches.
  - Its threshold was chosen on a third of the held-out highway pictures.
markingnet:
  - All of its markings are drawn, and so are the roads that score it here. Expect less on real ones.
  - It misses lines near the rim of the picture, and some that are under 10 m long.
  - It takes the dashed borders of some crossings for lane lines, and in shade a change of paving
    for the road's edge.
  - It finds only part of the edge of a street with low kerbs, or of one along a barrier.
  - Where a dashed line turns solid, it may put the change some 10 m out.
  - It can't tell which stroke of a double line is the dashed one, so roadcap measures that.
  - Real night, rain and snow are unmeasured.
