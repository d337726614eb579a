// Drives the site in SITE with the browser in CHROMIUM, as a visitor would.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { chromium } from "playwright-core";
import sirv from "sirv";

const server = createServer(sirv(process.env.SITE));
/** @type {import("playwright-core").Browser} */
let browser;
/** @type {import("playwright-core").Page} */
let page;
/** @type {string[]} */
let complaints;
let origin = "";

before(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  origin = `http://127.0.0.1:${port}/`;
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
});

after(async () => {
  server.close();
  await browser.close();
});

beforeEach(async () => {
  page = await browser.newPage();
  complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("request", (request) => request.url().includes(origin) || complaints.push(request.url()));
});

afterEach(async () => {
  await page.close();
  assert.deepEqual(complaints, []);
});

const settled = () => page.locator("#answer[aria-busy=false]").waitFor();

/** @param {string} hash */
async function open(hash) {
  await page.goto(origin + hash);
  await settled();
}

/** @param {string} rolls */
async function type(rolls) {
  await page.getByLabel("Rolls, one on each line").fill(rolls);
  await settled();
}

/** @param {string} selector */
async function text(selector) {
  await settled();
  return (await page.locator(selector).allTextContents()).join("\n");
}

test("it opens with an example, and every suggested roll has odds", async () => {
  await open("");
  assert.match(await text("#summaries"), /4d6kh312\.242\.853 to 18/);
  for (const link of await page.locator("#examples a").all()) {
    const roll = await link.innerText();
    await link.click();
    await page.locator("#chart text").getByText(roll, { exact: true }).waitFor();
    assert.equal(await text("#notes"), "");
  }
});

test("the table and chart follow the text, the view and the wish for fractions", async () => {
  await open("#roll=4d6kh3");
  assert.match(await text("#table"), /18 +1\.62% +█/);
  await type("# a comment\n\n2d6\nd6!");
  assert.match(await text("#table"), /\n +7 +16\.67%/);
  assert.match(await text("#cutoffs"), /^d6!: the depth limit/);
  await page.getByLabel("At least").check();
  await page.getByLabel("Exact fractions").check();
  assert.match(await text("#table"), /\n +10 +16\.67% +1\/6/);
  assert.match(await text("#chart"), /outcome or higher/);
  await page.getByLabel("At most").check();
  assert.match(await text("#table"), /\n +10 +91\.67% +11\/12/);
  await type("");
  assert.equal(await text("#status"), "Type a roll to see its odds.");
});

test("the address holds the state", async () => {
  await open("#roll=2d6+3&roll=d%");
  assert.equal(await page.inputValue("#rolls"), "2d6+3\nd%");
  const rolls = "3d6>5 + 1 [a & b=50% #1]\nd4";
  await type(rolls);
  await page.getByLabel("Dialect").selectOption("roll20");
  await page.getByLabel("At most").check();
  await page.getByLabel("Exact fractions").check();
  const table = await text("#table");
  await page.reload();
  assert.equal(await text("#table"), table);
  assert.equal(await page.inputValue("#rolls"), rolls);
});

test("each dialect reads a roll in its own way, and an unknown one is not guessed", async () => {
  await open("#roll=d6&dialect=other");
  assert.match(await text("#status"), /unknown dialect/);
  for (const [dialect, roll, mean] of /** @type {const} */ ([
    ["neutral", "d%", "50.50"],
    ["avrae", "1d%", "45.00"],
    ["foundry", "1d6r1", "3.92"],
    ["roll20", "3d6>5", "1.00"],
    ["rpg-dice-roller", "3d6>5", "0.50"],
  ])) {
    await page.getByLabel("Dialect").selectOption(dialect);
    await type(roll);
    assert.equal(await text("#summaries td:first-of-type"), mean, dialect);
  }
});

test("text from the address stays text", async () => {
  const markup = "<b id=made>&amp;</b></text></svg>";
  await open(`#roll=${encodeURIComponent(`d6 [${markup}]\n${markup}`)}`);
  await page.getByRole("button", { name: "Roll the dice" }).click();
  await page.locator("#throws li").waitFor();
  for (const selector of ["#chart", "#summaries", "#table", "#marks", "#throws"]) {
    assert.ok((await text(selector)).includes(markup), selector);
  }
  assert.equal(await page.locator("#made").count(), 0);
});

test("an error marks its place, and a click applies its rewrite", async () => {
  await open("#roll=");
  await type("d4 [🎲]\nd8 [🔥] + 2d6r1\nd12");
  assert.match(await text("mark.error"), /^r1?$/);
  assert.equal(await text("#summaries th"), "d4 [🎲]\nd12");
  await page.getByRole("button", { name: "Error, line 2" }).click();
  assert.equal(await page.evaluate(() => String(getSelection())), await text("mark.error"));
  await page.getByRole("button", { name: "Use d8 [🔥] + 2d6ro1" }).click();
  assert.equal(await page.inputValue("#rolls"), "d4 [🎲]\nd8 [🔥] + 2d6ro1\nd12");
  assert.equal(await text("#notes"), "");
});

test("a warning shows beside the odds", async () => {
  await open("#roll=3d6!!>=8");
  assert.match(await text(".note.warning"), /Use 3d6!!cs>=8/);
  assert.match(await text("#summaries"), /10\.50/);
});

test("a huge paste is cut short, with a note", async () => {
  await open(`#roll=${"d6%0A".repeat(2000)}`);
  assert.equal(await page.locator("#summaries tr").count(), 40);
  assert.match(await text("#notes"), /line 41/);
});

test("the CSV and the SVG download", async () => {
  await open("#roll=d2&view=at-least");
  const saved = async (/** @type {string} */ name) => {
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      page.getByLabel(name).click(),
    ]);
    return readFile(await file.path(), "utf8");
  };
  const csv = "name,at_least,numerator,denominator,decimal\nd2,1,1,1,1\nd2,2,1,2,0.5\n";
  assert.equal(await saved("Download CSV"), csv);
  assert.match(await saved("Download SVG"), /^<svg .*>d2<\/text>.*<\/svg>\n$/s);
});

test("slow work blocks neither rolling nor typing, which stops it", async () => {
  await open("#roll=d6");
  const [worker] = page.workers();
  assert.ok(worker);
  await page.fill("#rolls", "300d100kh150\n".repeat(40));
  await page.getByText("Working…").waitFor();
  await page.getByRole("button", { name: "Roll the dice" }).click();
  await page.locator("#throws li").nth(39).waitFor();
  assert.equal(await page.getAttribute("#answer", "aria-busy"), "true");
  await Promise.all([worker.waitForEvent("close"), type("d4")]);
  assert.equal(await text("#summaries th"), "d4");
});

test("it works from the keyboard", async () => {
  await open("#roll=");
  await page.keyboard.press("Tab");
  await page.keyboard.type("3d1kh2 + 5");
  await settled();
  for (const key of ["Control+Enter", "Tab", "Tab", "Tab", "ArrowRight", "Tab", "Space"]) {
    await page.keyboard.press(key);
  }
  await page.locator("#throws s").waitFor();
  assert.equal(await text("#throws strong"), "7");
  assert.match(await text("#table"), /^at least.*\n +7 +100% +1 /);
});

test("it fits a phone, with a chart whose text keeps its size", async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  await open(`#exact=1&roll=100d6&roll=d6[${"x".repeat(200)}]&roll=${"y".repeat(200)}`);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  const label = await page.locator("#chart text").first().boundingBox();
  assert.ok(label && label.height >= 11);
});
