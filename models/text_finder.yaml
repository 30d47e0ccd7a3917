package: rapidocr
file: models/PP-OCRv6_det_small.onnx
description: Finds the lines of text on a sign. It is PP-OCRv6's small detector, by Baidu.
input: {name: x, width: 160, height: 128, layout: nchw, mean: 127.5, scale: 0.0078431}
branches:
  find: {head: text_lines, outputs: [fetch_name_0], labels: [text]}
training:
  sources:
    rapidocr: {from: "https://github.com/RapidAI/RapidOCR", terms: Apache-2.0}
weaknesses:
- A board with more than about eight rows of text loses some of them.
