import { describe, expect, test } from "@jest/globals";
import { fail, pass, planning, planOf } from "../support/jobs.ts";

describe("a report that the check writes into the project", () => {
  const testOf = (sum) => `test("adds", () => {\n  expect(sum(1, 2)).toBe(${sum});\n});\n`;

  async function build(run, results) {
    const shell = () => {
      app.files.texts.set("/project/results.xml", `${results.length}\n`);
      return results.shift();
    };
    const app = await planning(planOf(["a", "make"]), [run, "It is as it should be."], {
      shell,
      files: { "/project/sum.test.js": testOf(3) },
    });
    return app.plan.build();
  }

  test("does not pass for the build's work", async () => {
    expect(await build((hands) => hands.complete(), [pass])).toMatchObject({
      status: "needs-review",
      doubts: ["The build changed no file, and turned no check green."],
    });
  });

  test("does not hide a repair that only edited a test", async () => {
    const cheat = async (hands) => {
      await hands.step();
      await hands.write("sum.test.js", testOf(4));
      await hands.complete();
    };
    expect(await build(cheat, [fail, pass])).toMatchObject({
      status: "needs-review",
      doubts: ["sum.test.js: a repair made the check pass only by editing tests"],
    });
  });
});
