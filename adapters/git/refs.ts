export function branchName(reference: string | undefined): string | undefined {
  return reference?.match(/^refs\/heads\/(.+)/)?.[1];
}

export function mainRemote(names: readonly string[]): string | undefined {
  return names.includes("origin") ? "origin" : names.toSorted()[0];
}
