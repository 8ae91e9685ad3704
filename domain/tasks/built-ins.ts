import { paragraphs } from "../text/joined.ts";
import type { Task } from "./task.ts";

// In a chain, placeholders show the tree as it was at the start. So these prompts have the agent look for itself.

const reportOnly =
  "Do not change any file. Report the most serious first, each with its file and line, why it matters and the smallest fix. Leave out what you could not confirm in the code. If you find nothing, say so.";

const findTheCommand = (job: string): string =>
  `Find out how this project is ${job}: its agent instructions, README, CI configuration and manifest say so. Use its own command.`;

const tasks: readonly Omit<Task, "origin">[] = [
  {
    name: "Review changes",
    category: "Plan",
    readOnly: true,
    description: "Find faults in uncommitted work",
    notForCommits: true,
    requireDirty: true,
    prompt: paragraphs(
      "Review the uncommitted work in this repository. Run `git status`, then read the staged and unstaged diffs and every untracked file, with enough of the code around them to know what each change is meant to do.",
      "Look for wrong logic, unhandled failures and edge cases, callers that the change breaks, security problems, leftover debugging, and new behaviour with no test. Skip matters of taste.",
      reportOnly,
    ),
  },
  {
    name: "Review code",
    category: "Plan",
    readOnly: true,
    description: "Assess the whole codebase's quality",
    notForCommits: true,
    prompt: paragraphs(
      "Assess the quality of this codebase. Learn its purpose and layout, then follow its main paths from entry point to storage or output.",
      "Judge correctness, error handling, the boundaries between modules, readability, and whether the tests would catch a real regression. Hold it to its own conventions and those of its language. Open with a short verdict, and say which parts you did not read.",
      reportOnly,
    ),
  },
  {
    name: "Cleanup",
    category: "Plan",
    readOnly: true,
    description: "Find unused or repeated code",
    prompt: paragraphs(
      "Find what this project could drop or merge with no change in behaviour: unused code, files, dependencies and settings, logic written more than once, and comments that are no longer true.",
      "Before you call something unused, search for it, and allow for public interfaces, reflection, generated code and build scripts.",
      reportOnly,
    ),
  },
  {
    name: "Security",
    category: "Plan",
    readOnly: true,
    description: "Find leaked secrets and vulnerabilities",
    prompt: paragraphs(
      "Audit this project's security. Work out where untrusted input enters and follow it to where it is used.",
      "Look for committed secrets, injection, path traversal, missing authentication or authorization, unsafe deserialization, weak cryptography, sensitive data in logs and unsafe defaults. For each finding, say who could exploit it and what they would gain. Give a secret's location, never its value.",
      reportOnly,
    ),
  },
  {
    name: "Performance",
    category: "Plan",
    readOnly: true,
    description: "Find slow or wasteful code",
    prompt: paragraphs(
      "Find where this project wastes time or memory. First work out which paths run most often or on the largest inputs, and keep to those.",
      "Look for work that grows faster than its input, I/O or queries in loops, repeated computation, needless blocking and unbounded growth. For each finding, say at what size it starts to hurt and how to measure it. Mark estimates as estimates.",
      reportOnly,
    ),
  },
  {
    name: "Propose features",
    category: "Plan",
    readOnly: true,
    description: "Suggest and size new features",
    notForCommits: true,
    prompt: paragraphs(
      "Propose up to seven features for this project. Read its documentation, main code and recent history first, so that you know who it serves and what it already does.",
      "For each, give the user's problem, the smallest version worth shipping, the code it would touch, its size (hours, days or weeks) and its main risk. Put the best value for the effort first. Do not change any file.",
    ),
  },
  {
    name: "Review commits",
    category: "Plan",
    readOnly: true,
    description: "Find faults in chosen commits",
    hidden: true,
    browser: "commits",
    prompt: paragraphs(
      "Review these commits:",
      "{{selected_commits}}",
      "Read each with `git show`, and check that it does what its message says. Look for wrong logic, regressions, security problems and missing tests. Name the commit for each finding, and drop those that a later commit has fixed.",
      reportOnly,
    ),
  },
  {
    name: "Browse commits",
    category: "Browse",
    description: "Choose commits, then a task",
    browser: "commits",
    when: "git",
    prompt: "",
  },
  {
    name: "Build",
    category: "Do",
    description: "Compile, repairing until it passes",
    projectCheck: "build",
    prompt: paragraphs(
      `Build this project. ${findTheCommand("built")}`,
      "If the build fails, fix the cause of the first error and build again, until it passes. Do not silence errors or loosen compiler settings. If the cause is outside the code, such as a missing tool or credential, stop and say what is needed.",
      "End with the command you ran, its result and what you changed.",
    ),
  },
  {
    name: "Tests",
    category: "Do",
    description: "Test, repairing until all pass",
    projectCheck: "test",
    prompt: paragraphs(
      `Run this project's tests. ${findTheCommand("tested")}`,
      "For each failure, decide whether the code or the test is wrong, and fix that one. Do not skip, delete or weaken a test to get a pass. Finish with a run of the whole suite. If a failure is outside your reach, stop and say why.",
      "End with the command you ran, the counts of passed, failed and skipped tests, and what you changed.",
    ),
  },
  {
    name: "Readme",
    category: "Docs",
    description: "Make the README match the code",
    prompt: paragraphs(
      "Make the README match the code as it is now. Check each command, option, path and example against the source. Correct what is wrong, remove what is gone, and add what a new user needs to install, run and test the project.",
      "Keep its voice and structure, and claim nothing that you have not checked. If there is no README, write a short one. Change no other file, and end with what you changed.",
    ),
  },
  {
    name: "Release",
    category: "Ops",
    description: "Version, changelog and tag; no push",
    neverPushes: true,
    when: "git",
    prompt: paragraphs(
      "Prepare a release. Read `git status`, the latest tag and the commits since, and follow the way that earlier releases were made. Stop and say so if there is nothing to release, if unrelated work is uncommitted, or if the tests fail.",
      "Choose the version by the project's scheme, or else by semantic versioning. Set it wherever it is declared, write the changelog entry for users with breaking changes first, commit, and create an annotated tag.",
      "Do not push or publish. End with the version, why you chose it, and the commands that would publish it.",
    ),
  },
  {
    name: "Commit",
    category: "Ops",
    description: "Stage and commit; no push",
    neverPushes: true,
    when: "git",
    requireDirty: true,
    prompt: paragraphs(
      "Commit the current work. Run `git status` and read the diffs and untracked files as they are now. Stage by name what belongs, and leave out secrets, build output and scratch files. Give unrelated changes separate commits.",
      "Write each message in the style of `git log`, saying why the change was made. If a hook fails, fix the cause instead of bypassing it.",
      "Do not push, and do not amend existing commits. End with the commits you made and anything you left out.",
    ),
  },
];

export const builtInTasks: readonly Task[] = tasks.map((task) => ({ ...task, origin: "built-in" }));
