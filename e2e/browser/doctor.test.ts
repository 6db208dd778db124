import { test } from "node:test";
import { Console, review } from "../support/browser.ts";

test("the doctor names what is wrong, and what to do", async (t) => {
  const { page } = await Console.start(t, { wiki: { command: "no-such-program" } });
  await page.goto("settings/doctor");
  await page.getByRole("button", { name: "Run the checks" }).click();
  await page.getByText("Check that it runs").waitFor();
  await review(page, "doctor");
});
