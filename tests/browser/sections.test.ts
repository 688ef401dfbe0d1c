import assert from "node:assert/strict";
import { test } from "node:test";
import { home } from "./support.ts";

const QUESTIONS = [
  { id: "first", question: "First?" },
  { id: "second", section: "Data", question: "Second?" },
  { id: "third", question: "Third?" },
  { id: "fourth", section: "Data", question: "Fourth?" },
];

test("a form keeps its order, and a question without a section is in no other's", async (t) => {
  const here = await home(t, "ui = 'inbox'");
  const page = await here.open(here.leave({ questions: QUESTIONS }).id);
  await page.getByRole("heading", { name: "Fourth?" }).waitFor();
  assert.equal(
    (await page.locator(".section, .card h2").allTextContents()).join(" "),
    "First? Data Second? General Third? Data Fourth?",
  );
});

test("a live interview's sidebar gathers each section", async (t) => {
  const here = await home(t, "ui = 'inbox'");
  const page = await here.open(here.leave({ wait: false, questions: QUESTIONS.slice(1) }).id);
  const sidebar = page.getByRole("navigation");
  await sidebar.getByRole("button", { name: "Fourth?" }).waitFor();
  assert.equal(
    (await sidebar.locator(".section, li span").allTextContents()).join(" "),
    "Data Second? Fourth? General Third?",
  );
});
