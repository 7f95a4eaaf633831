import pytest

from cryptosweep.report import chapters, drawing


@pytest.fixture
def sketches(monkeypatch):
    """Figures take a second each, so their files get only the number of panels."""

    def sketch(sections, folder, workers):
        folder.mkdir()
        for section in sections:
            for file in chapters.figure_files(section.name):
                (folder.parent / file).write_text(str(len(section.figure)))

    monkeypatch.setattr(drawing, "write_figures", sketch)
