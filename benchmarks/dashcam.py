"""The whole job beside decoding alone, on video as a dashcam stores it. Needs ffmpeg.

kitti-0009 is enlarged into a 16:9 frame at 30 frames a second, and given a sensor's noise.
"""

import shutil
import subprocess
import tempfile
from pathlib import Path

import yaml
from long_drive import DRIVE, bench, lengthen

FORMS = {
    "1080p30 H.264, 14 Mbit/s": (1920, ["-c:v", "libx264", "-preset", "veryfast", "-b:v", "14M"]),
    "4K30 HEVC, 40 Mbit/s": (3840, ["-c:v", "libx265", "-preset", "ultrafast", "-b:v", "40M"]),
}


def enlarge(folder: Path, width: int, codec: list[str]) -> None:
    camera = yaml.safe_load((DRIVE / "camera.yaml").read_text())
    scale, height = width / camera["width"], width * 9 // 16
    rows = round(camera["height"] * scale / 2) * 2
    top = (height - rows) // 4 * 2
    filters = f"fps=30,scale={width}:{rows},pad={width}:{height}:0:{top}:gray,noise=alls=3:allf=t"
    command = ["ffmpeg", "-v", "error", "-i", DRIVE / "drive.mp4", "-map_metadata", "0"]
    options = ["-vf", filters, *codec, "-bf", "0", "-g", "30", folder / "drive.mp4"]
    subprocess.run(list(map(str, command + options)), check=True, capture_output=True)
    camera |= {name: camera[name] * scale for name in ("fx", "fy", "cx", "cy")}
    camera |= {"width": width, "height": height, "cy": camera["cy"] + top}
    (folder / "camera.yaml").write_text(yaml.safe_dump(camera))
    shutil.copy(DRIVE / "drive-1hz.gpx", folder / "drive.gpx")


if __name__ == "__main__":
    for name, form in FORMS.items():
        with tempfile.TemporaryDirectory() as scratch:
            enlarge(Path(scratch), *form)
            print(name)
            for _ in range(2):  # the first may compile
                bench(Path(scratch), Path(scratch, "camera.yaml"))
            if name.startswith("1080p"):
                (longer := Path(scratch, "longer")).mkdir()
                lengthen(longer, Path(scratch, "drive.mp4"))
                bench(longer, Path(scratch, "camera.yaml"))
