"""Use the explorer in Chromium as a biologist would: python explorer.py PATH/TO/litmine

It needs Playwright for Python, and `chromium` on PATH or named by CHROMIUM.
"""

import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright


@contextmanager
def demo(litmine: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Build and serve the demo; yield its URL and a link that was hinted at, then published."""
    with tempfile.TemporaryDirectory() as folder:
        made = subprocess.check_output([litmine, "demo", "--out", folder, "--format", "tsv"])
        link = next(csv.DictReader(made.decode().splitlines(), delimiter="\t"))
        command = [litmine, "serve", folder, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                yield re.findall(r"http://\S+", server.stdout.readline())[0], link
            finally:
                server.terminate()


def search_with_a_typo(page: Page, disease: str) -> None:
    page.keyboard.press("/")
    page.keyboard.type(f"{disease[:4]}x{disease[5:]}")
    expect(page.get_by_role("option").first).to_contain_text(disease)
    page.wait_for_load_state("networkidle")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(disease)


def sort_by_name(page: Page) -> None:
    names = page.locator(".ranking tbody th a")
    ranked = names.all_inner_texts()
    page.locator("thead").get_by_role("link", name="Gene").click()
    expect(page.locator("[aria-sort=ascending]")).to_have_text("Gene")
    assert ranked != names.all_inner_texts() == sorted(names.all_inner_texts())
    page.go_back()
    expect(names).to_have_text(ranked)


def move_the_year(page: Page, gene: str, published: int) -> None:
    row = page.locator(".ranking tbody tr").filter(has=page.get_by_text(gene, exact=True))
    expect(row).to_contain_text(str(published))
    slider = page.get_by_role("slider")
    slider.fill(str(published))
    page.wait_for_url(re.compile(f"as_of={published}"))
    slider.press("ArrowLeft")
    page.wait_for_url(re.compile(f"as_of={published - 1}"))
    expect(slider).to_be_focused()
    expect(row.locator(".tag")).to_have_text("novel")
    page.reload()
    expect(slider).to_have_value(str(published - 1))
    expect(row.locator(".tag")).to_have_text("novel")


def download_the_table(page: Page) -> None:
    shown = page.locator(".ranking tbody th a").all_inner_texts()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    rows = list(csv.DictReader(Path(download.value.path()).read_text().splitlines()))
    assert len(rows) > len(shown) and [row["gene"] for row in rows[: len(shown)]] == shown


def open_the_pair(page: Page, gene: str, published: int) -> None:
    page.locator(".ranking").get_by_role("link", name=gene, exact=True).click()
    expect(page.get_by_text(f"no document up to {published - 1} mentions both")).to_be_visible()
    page.get_by_role("slider").press("End")
    expect(page.locator(".timeline")).to_contain_text(f"First co-occurrence, {published}")
    expect(page.locator("mark.gene").first).to_be_visible()


def fit_a_phone(page: Page, urls: list[str]) -> None:
    page.set_viewport_size({"width": 360, "height": 740})
    for url in urls:
        page.goto(url)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, url


def main() -> None:
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if len(sys.argv) != 2 or not chromium:
        sys.exit(__doc__)
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with demo(sys.argv[1]) as (site, link), sync_playwright() as playwright:
        # Chromium cannot keep its sandbox when it runs as root.
        browser = playwright.chromium.launch(executable_path=chromium, chromium_sandbox=not is_root)
        page = browser.new_page()
        expect.set_options(timeout=30_000)
        faults: list[str] = []
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda it: faults.append(it.text) if it.type == "error" else None)
        page.on("request", lambda it: None if it.url.startswith(site) else faults.append(it.url))

        gene, published = link["gene"], int(link["published"])
        page.goto(site)
        search_with_a_typo(page, link["disease"])
        ranking = page.url
        sort_by_name(page)
        move_the_year(page, gene, published)
        download_the_table(page)
        open_the_pair(page, gene, published)
        others = [f"{site}{path}?q={gene}" for path in ("search", "term")]
        fit_a_phone(page, [site, ranking, page.url, *others])
        assert not faults, faults
    print("The explorer works in Chromium.")


if __name__ == "__main__":
    main()
