# Where the shipped models fail, for their cards. Look again after any training.
roadnet:
  - Alone, it takes windows and sign backs for traffic lights. It needs signnet's check.
  - Its lights, and most of its road and paint, are model-labelled, as are those that score it here.
  - It takes some pale kerbs for paint.
  - It takes some smooth, blurred road for an obstacle, and doesn't know a bonnet.
  - In darkness it loses much of the paint. Real night and rain are unmeasured.
  - Most of its streets are German. Direction boards and text plates are mostly not found.
signnet:
  - Most types, and nearly all American faces, were learnt from drawings, and real signs of those
    types are often misnamed. Four such Indonesian types score 0.43, and the two whose real face is
    like a drawing 0.8.
  - A face unlike any drawing of its type gets another type's name, often confidently. Scores are
    calibrated only for types with real pictures.
  - In a trial, drawn limits and warning triangles were most often taken for types with real pictures.
  - A shop's logo on a pole may pass as an unknown sign.
  - Heavy compression of a small crop confuses speed limits, most of all 80 and 120.
  - A limit's label has no unit. Direction boards and text plates are unknown, or no sign.
  - A rare type's held-out crops show one or two signs, so its score is rough. The temperature was
    fitted on these same crops.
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
