import subprocess
import sys

from finsent.settings import ROOT


def test_the_wheel_works_outside_the_checkout(tmp_path, monkeypatch, serve):
    import requests

    site = tmp_path / "site"
    install = ["-m", "pip", "install", "--quiet", "--no-deps", "--target", site, ROOT]
    subprocess.run([sys.executable, *install], check=True)
    assert {path.name.partition("-")[0] for path in site.iterdir()} == {"finsent", "bin"}
    monkeypatch.setenv("PYTHONPATH", str(site))
    command = [str(site / "bin" / "finsent")]
    where = [sys.executable, "-c", "from finsent.settings import ROOT; print(ROOT)"]
    assert subprocess.check_output(where, text=True, cwd=tmp_path).strip() == str(site / "finsent")
    assert "is active" in subprocess.check_output(
        [*command, "train", "lr"], text=True, cwd=tmp_path
    )
    url = f"{serve(command=command).url}/api/predict"
    answer = requests.post(url, json={"texts": ["Profit rose"]}, timeout=60).json()
    assert answer["predictions"][0]["cnn_label"] == "positive"
