package: rapidocr
file: models/PP-OCRv6_rec_small.onnx
description: Spells a line of text. It is PP-OCRv6's small recogniser, by Baidu.
input: {name: x, width: 224, height: 48, layout: nchw, mean: 127.5, scale: 0.0078431}
branches:
  spell: {head: text, outputs: [fetch_name_0], labels: [text]}
training:
  sources:
    rapidocr: {from: "https://github.com/RapidAI/RapidOCR", terms: Apache-2.0}
weaknesses:
- Only Latin letters and digits have been tested on real signs.
- Letters under about 8 pixels high are misread or left out, as are lines of over 22 characters.
