"""`make test-browser`: the report in headless Chromium. SCREENSHOTS=DIR keeps pictures of it."""

import json
import os
import re
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from common import STORED
from playwright.sync_api import expect, sync_playwright
from projects import plan, publish, records_in
from pypdfium2 import PdfDocument

MARKUP = '</script><img src=x onerror="document.title=1"><!-- 😀 <b>bold</b>'
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    with chdir(shutil.copytree(STORED, tmp_path_factory.mktemp("report") / "project")):
        for cell in plan().cells:
            if "none_turns0" in cell.name or (cell.kind, cell.labels.method) == ("search", "think-cite"):
                header, records = cell.path.read_text().split("\n")[0], records_in(cell.path)
                for record in records:
                    if cell.kind == "guided":
                        ids = [*record["context_ids"], "made-up"]
                        record["text"] = MARKUP + " ".join(f"(doc_id){name}(/doc_id)" for name in ids)
                    else:
                        record["tree"][1]["step"]["queries"][0] = MARKUP
                cell.path.write_text("\n".join([header, *map(json.dumps, records), ""]))
        publish(plan())
        return Path("results/stored/report.html").absolute()


pytestmark = pytest.mark.figures


@pytest.fixture(params=[1280, 320], ids=["desktop", "phone"])
def page(report, request):
    if not (chromium := shutil.which("chromium")):
        pytest.fail("chromium is not on PATH; on Debian: apt-get install chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        page, faults = browser.new_page(viewport={"width": request.param, "height": 900}), []
        page.on("request", lambda asked: asked.url.startswith(("data:", report.as_uri())) or faults.append(asked.url))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.goto(report.as_uri())
        yield page
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{request.node.name}.png"))
        assert not faults and page.title() == "citeaudit: stored"
        assert page.evaluate("document.documentElement.scrollWidth") <= request.param
        browser.close()


def unfolded(page, study):
    page.locator(f".section:has([data-study={study}]) > summary").click()
    return page.locator(f"[data-study={study}]")


def to_print(page):
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")


def test_the_first_screen_has_the_summary_and_the_table_of_claims(page):
    for part in (".summary", ".key", ".card"):
        expect(page.locator(part).first).to_be_in_viewport()
    expect(page.locator("#claim-guided-is-critical [data-source='Reference run']")).to_contain_text("extractor failed")
    expect(page.locator(".summary")).to_contain_text("We have not seen the text of Think&Cite")
    assert len(page.inner_text("body").split()) < 1200
    spilt = "all => all.filter(one => one.offsetWidth > one.parentElement.offsetWidth)"
    assert page.locator(".claims .badge .verdict").evaluate_all(spilt) == []


def test_names_are_plain_and_no_backtick_shows(page):
    to_print(page)
    assert not re.findall(r"\w+@\d|`|\w_per_reference(?!.*gold)", page.inner_text(".claims"))
    assert "`" not in page.inner_text("body")
    page.emulate_media(media="screen")


def test_a_claims_link_opens_the_rows_that_decided_it(page, report):
    page.goto(f"{report.as_uri()}#claim-lmfe-lowest-1-turn")
    evidence = page.locator("#claim-lmfe-lowest-1-turn .ruling").first
    expect(evidence.locator("tbody td:first-child:visible")).to_have_text(["Qwen 1 turn", "Llama 1 turn"])


def test_every_verdict_leads_to_its_evidence(page):
    badges = page.locator(".claims .badge a").all()
    assert len(badges) > 60
    for badge in badges:
        badge.click()
        ruling = page.locator(".ruling:target")
        expect(ruling.locator("> p").first).to_be_in_viewport()
        assert ruling.locator(".verdict").inner_text() == badge.inner_text()
        assert ruling.locator(".scroll").evaluate_all("all => all.every(box => box.scrollWidth <= box.clientWidth + 1)")
    assert page.locator(".card[open]").count() == page.locator(".card").count()


def test_a_reruns_evidence_has_both_rates_every_metric_a_figure_and_a_file(page):
    page.locator("#claim-every-part-helps [data-source='Reference run'] a").click()
    for words in ("decides it", "does not decide it", "higher", "lower", "34.5% against 32.9%"):
        expect(page.locator(".ruling:target")).to_contain_text(words)
    page.locator("#claim-backends-differ [data-source='This run'] a").first.click()
    expect(page.locator(".ruling:target .links a")).to_have_text(["Figure", "CSV"])
    page.locator(".ruling:target").get_by_text("Figure", exact=True).click()
    expect(page.locator("figure:target img")).to_be_in_viewport()


def test_an_open_claim_is_printed_alone(page):
    page.locator("#claim-extrapolation .says").click()
    assert len(PdfDocument(page.pdf())) <= 3


def test_a_question_has_a_link_and_two_arms_can_be_compared(page):
    browser = unfolded(page, "guided")
    browser.locator("[name=against]").select_option("lmfe")
    browser.locator(".case > summary").nth(2).click()
    question = browser.locator(".case[open] > summary").inner_text()
    page.goto(browser.get_by_text("A link to this question").evaluate("link => link.href"))
    page.reload()
    expect(browser.locator(".case[open] > summary")).to_have_text(question)
    expect(browser.locator(".reply h4")).to_have_text(["unguided", "LM Format Enforcer"])


@pytest.mark.parametrize(("study", "inside"), [("guided", ".passages li"), ("search", ".tree details p")])
def test_a_search_finds_passages_and_back_leaves_only_the_search(page, study, inside):
    browser = unfolded(page, study)
    everything = browser.locator(".tally").inner_text()
    browser.locator(".case > summary").first.click()
    browser.locator("[name=search]").press_sequentially(browser.locator(inside).last.text_content()[-25:])
    expect(browser.locator(".case[open]")).to_have_count(1)
    browser.locator("[name=search]").press_sequentially("zzz")
    expect(browser.locator(".case")).to_have_count(0)
    page.go_back()
    expect(browser.locator(".tally")).to_have_text(everything)


def test_a_search_does_not_match_replies_that_are_not_shown(page):
    browser = unfolded(page, "guided")
    browser.locator("[name=search]").fill("made-up")
    expect(browser.locator(".case")).to_have_count(4)
    browser.locator("[name=turns]").select_option(index=1)
    expect(browser.locator(".case")).to_have_count(0)


def test_a_view_lives_in_the_address(page):
    browser = unfolded(page, "guided")
    browser.locator(".case summary").nth(1).click()
    question = browser.locator(".case[open] > summary").inner_text().split(" (")[0]
    browser.locator("[name=arm]").select_option("lmfe")
    expect(browser.locator(".case[open] > summary")).to_contain_text(question)
    browser.locator("[name=arms]").select_option("differ in text")
    browser.locator("[name=search]").fill(question.upper())
    for _ in range(2):
        expect(browser.locator(".tally")).to_have_text("1 of 4 questions")
        expect(browser.locator(".case[open] .picked h4")).to_have_text("LM Format Enforcer")
        page.reload()
    page.go_back()
    expect(browser.locator("[name=search]")).to_have_value("")
    page.go_back()
    expect(browser.locator(".tally")).to_have_text("4 of 4 questions")
    expect(browser.locator("[name=arms]")).to_have_value("any")


def test_a_divergence_and_an_f1_lead_to_their_questions(page):
    browser = unfolded(page, "guided")
    page.locator("[id$=-divergences] a.count").first.click()
    expect(browser.locator(".case[open]")).to_have_count(1)
    link = page.locator("[id$=guided_cells] a.count[href*=F1]").last
    link.click()
    expect(browser).to_contain_text(f"mean answer F1 is {float(link.inner_text().split()[0]):.0f}%")


def test_in_print_nothing_is_folded_or_clipped(page):
    to_print(page)
    page.set_viewport_size({"width": 700, "height": 900})
    wider = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth + 1 || !box.checkVisibility()).length"
    assert page.locator(".scroll").evaluate_all(wider) == 0
    expect(page.locator(".overview td:first-child:visible")).to_have_count(page.locator(".card").count())
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 320, "height": 900})


def test_dark_mode_and_figures_that_a_phone_can_read(page):
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 24, 27)")
    unfolded(page, "guided")
    scales = "all => all.map(image => image.getBoundingClientRect().width / image.naturalWidth)"
    assert min(page.locator(".section[open] img").evaluate_all(scales)) > 0.9
    assert "" not in page.locator("thead th").all_text_contents()


def test_every_claim_has_a_card_and_every_link_leads_somewhere(page, report):
    expect(page.locator(".card")).to_have_count(21)
    dangling = "links => links.map(a => a.getAttribute('href').slice(1).split('?')[0])"
    dangling += ".filter(id => !document.getElementById(id))"
    assert page.locator("a[href^='#']").evaluate_all(dangling) == []
    files = page.locator("a:not([href^='#'])").evaluate_all("links => links.map(a => a.getAttribute('href'))")
    assert {Path(name).suffix for name in files} == {".csv", ".tex", ".md", ".pdf", ".png"}
    assert all((report.parent / name).exists() for name in files)
    expect(page.locator("#claim-lmfe-lowest-1-turn .verdict").first).to_have_text("contradicted")


def test_every_linked_rate_equals_the_count_that_it_opens(page):
    browser = unfolded(page, "guided")
    links = page.locator("[id$=guided_cells] a.count:not([href*=F1])").evaluate_all(
        "all => all.map(a => [a.href, a.text])"
    )
    assert len(links) > 60 and any("replies+that+cite" in address for address, _ in links)
    for address, text in links:
        page.evaluate("address => { location.href = address; followAddress(); }", address)
        found, among = map(int, re.findall(r"\d+", browser.locator(".tally").inner_text()))
        assert text.split()[0] == (f"{100 * found / among:.1f}" if among else "n/a"), address
    browser.locator("[name=outcome]").select_option("not valid")
    browser.locator("[name=arm]").select_option("none")
    browser.locator("[name=turns]").select_option("0")
    expect(browser.locator(".case")).to_have_count(4)


def test_replies_stand_side_by_side_with_their_ids_marked_and_markup_as_text(page):
    case = unfolded(page, "guided").locator(".case").first
    case.locator("summary").click()
    expect(case.locator(".reply h4")).to_have_text(["unguided", "XGrammar", "LM Format Enforcer", "grounded"])
    text = case.locator(".picked .text")
    expect(text).to_contain_text(MARKUP)
    expect(case.locator(".reply img, .reply b")).to_have_count(0)
    assert (case.locator(".passages li").count(), case.locator(".passages .gold").count()) == (2, 1)
    expect(text.locator(".fabricated")).to_have_text("(doc_id)made-up(/doc_id)")
    assert [text.locator(kind).count() for kind in (".gold", ".wrong")] == [1, 1]
    expect(case.locator(".parting")).to_have_count(3)
    expect(case.locator(".reply").nth(1)).to_contain_text("Parts from unguided at token 1")
    expect(case.locator(".reply").nth(1)).to_contain_text("XGrammar refused")
    case.evaluate("node => node.scrollIntoView()")


def test_a_question_shows_its_tree_and_the_chosen_path(page):
    case = unfolded(page, "search").locator(".case").first
    case.locator("summary").click()
    expect(case.locator(".node")).to_have_count(5)
    expect(case.locator(".node").nth(1)).to_contain_text(f"Query: {MARKUP}")
    for word in ("Reflection:", "R_g", "R_a", "visits", "Cites:"):
        expect(case.locator(".tree")).to_contain_text(word)
    for words in ("Gold answers:", "The shaded path is the answer", "The answer ends on a value of"):
        expect(case).to_contain_text(words)
    sentence = case.locator(".chosen b").nth(1).inner_text()
    expect(case.locator(".picked")).to_contain_text(sentence)
    case.locator(".tree").evaluate("node => node.scrollIntoView()")
