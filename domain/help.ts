import type { Choice } from "./text/completion.ts";

export const cadenceCommands: readonly Choice[] = [
  ["status", "Say what is going on, and what can be done next"],
  ["help", "List every command"],
  ["go", "Go on with whatever is paused"],
  ["skip", "Pass over the current step, and go on"],
  ["stop", "Stop a check, and call off all that is lined up"],
  ["diff", "Show what the job changed, or one step: diff 2"],
  ["rewind", "Put the files back to before the job, or a step: rewind 2"],
  ["rewind undo", "Take the last rewind back"],
  ["accept", "Accept a result that needs review"],
  ["approve", "Allow a check, a name or a setting of this project's"],
];

const sections: Record<string, readonly Choice[]> = {
  "Plan a change, and have it built": [
    ["/planit <idea>", "Plan, read-only. A finished plan opens for review"],
    ["/planit:review", "Review or edit the plan"],
    ["/planit:write", "Have the plan written down now"],
    ["/planit:build [path]", "Build it, step by checked step"],
    ["/planit:replan", "Go back from building to planning"],
    ["/planit:exit, :finish", "Leave plan mode, or end a build"],
  ],
  "Keep plans": [
    ["/planit:resume [path]", "Open a saved plan, or any Markdown file"],
    ["/planit:export <path>", "Move the plan into the repository"],
    ["/planit:undo", "Bring back the plan's last version"],
    ["/planit:discard, :delete", "Drop this plan, or delete a saved one"],
  ],
  "Run saved prompts": [
    ["F4, /do-always", "Pick a task, or put a chain together"],
    ["/do-always <task>", "Run one. Text after -- is its argument"],
    ["/do-always chain a, b", "Run several, one after another"],
    ["/do-always add <name>", "Save your last message as a task"],
    ["/do-always list", "List them. list-details shows the prompts"],
    ["/do-always replan", "Open the last proposal again"],
  ],
  "Steer a job that is running or paused": [
    ["Esc, /cadence stop", "Pause it"],
    ["/cadence go", "Go on"],
    ["/cadence skip", "Pass over the current step"],
  ],
  "Look at the result, or take it back": [
    ["/cadence diff [step]", "Show the changes"],
    ["/cadence accept", "Accept a result that needs review"],
    ["/cadence rewind [step]", "Put the files back. rewind undo reverses it"],
  ],
  "Keep track": [
    ["/cadence", "What is going on, and which config is in use"],
    ["/cadence approve <what>", "Allow a check or a name of this project's"],
    ["/todos", "Show the todos, or add, finish or cancel one"],
    ["/autoprompt help", "Steer the automatic follow-ups"],
  ],
};

/** Every command, by what the user wants to do. */
export function helpText(): string {
  return Object.entries(sections)
    .map(([heading, rows]) => [heading, ...rows.map(([command, does]) => `  ${command.padEnd(26)}${does}`)].join("\n"))
    .join("\n\n");
}
