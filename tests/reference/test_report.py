"""The HTML reports, in a real browser."""

import json
import os
import shutil
import time
from xml.etree import ElementTree

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

FLAGS = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
HOSTILE = ["<script>", "</script><img src=x onerror=alert(1)>", "<!--&amp;"]


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    for flag in FLAGS.split() + ["disable-sync"] + (["no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


def visit(browser, treesel, *command):
    """Opens the command's report, checks that it is quiet and offline, and returns its text."""
    treesel.run(*command, "--report", "report.html")
    address = (treesel.folder / "report.html").as_uri()
    browser.get_log("performance")
    browser.get(address)
    events = (json.loads(entry["message"])["message"] for entry in browser.get_log("performance"))
    requests = {event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"}
    assert {url for url in requests if not url.startswith(("data:", "chrome"))} == {address}
    assert browser.get_log("browser") == []
    assert len(browser.find_elements(By.TAG_NAME, "script")) == 2 and not browser.find_elements(By.TAG_NAME, "img")
    page = browser.find_element(By.TAG_NAME, "main")
    assert "NaN" not in page.get_attribute("innerHTML") and "undefined" not in page.get_attribute("innerHTML")
    return page.get_attribute("textContent")


@pytest.mark.parametrize("command", ["score", "select"])
def test_names_stay_text(browser, treesel, data, command):
    fasta, trees = (data / "primates.fasta").read_text(), (data / "primates.nwk").read_text()
    for name, hostile in zip(["Pan", "Gorilla", "Pongo"], HOSTILE):
        fasta, trees = fasta.replace(name, hostile), trees.replace(name, f"'{hostile}'")
    treesel.write("aln.fasta", fasta)
    treesel.write("trees.nwk", trees.replace("accepted", "'<b>accepted'"))
    text = visit(browser, treesel, command, "aln.fasta", "trees.nwk")
    assert "<script>" in [label.text for label in browser.find_elements(By.CSS_SELECTOR, "svg text")]
    assert "<!--&amp;" in text and "<b>accepted" in browser.find_element(By.TAG_NAME, "h1").text
    assert "Wang H" in text and treesel.run("--version").stdout.strip() in text


def test_the_trait_report(browser, treesel, data):
    header, rows = (data / "simulated-traits.csv").read_text().split("\n", 1)
    treesel.write("traits.csv", header.replace(header.split(",")[1], "<script>") + "\n" + rows)
    text = visit(browser, treesel, "mlm", "traits.csv")
    assert "5 groups" in text and "<script>" in text and len(browser.find_elements(By.TAG_NAME, "figure")) == 2
    for groups in (1, 2):
        assert f"{groups} group" in visit(browser, treesel, "mlm", "traits.csv", "--g", groups)


def test_reports_from_labels_and_from_site_likelihoods(browser, treesel, data):
    labels = ["--labels", data / "table1.tsv", data / "aegotheles.nwk"]
    assert "A_wallacii" in visit(browser, treesel, "score", *labels, "--rule", "published")
    treesel.run("select", data / "primates.fasta", data / "primates.nwk", "--write-site-lnl", "run.sitelh")
    assert "p AU" in visit(browser, treesel, "select", "--site-lnl", "run.sitelh")


@pytest.mark.parametrize("command", ["score", "select"])
@pytest.mark.parametrize("taxa, trees", [(2000, 3), (20, 10_000)])
def test_a_large_report_stays_light(browser, treesel, command, taxa, trees):
    outputs = ["-o", "aln.fasta", "--write-candidates", "trees.nwk", "--candidates", trees, "--moves", 20]
    treesel.run("simulate", "sequences", "--taxa", taxa, "--sites", 300, *outputs)
    assert f"{trees:,} trees" in visit(browser, treesel, command, "aln.fasta", "trees.nwk")
    assert browser.execute_script("return document.querySelectorAll('*').length") < 10_000


def test_a_figure_saves_as_svg(browser, treesel, data):
    visit(browser, treesel, "score", data / "primates.fasta", data / "primates.nwk")
    browser.execute_cdp_cmd("Page.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(treesel.folder)})
    browser.find_elements(By.XPATH, "//button[.='Save SVG']")[1].click()
    saved = treesel.folder / "rank-1-accepted.svg"
    for _ in range(600):
        if saved.exists() and saved.stat().st_size > 0:
            break
        time.sleep(0.05)
    assert "Homo_sapiens" in ElementTree.parse(saved).getroot().itertext()
