export default {
  roots: ["<rootDir>/test"],
  modulePathIgnorePatterns: ["<rootDir>/test/hosts/"],
  extensionsToTreatAsEsm: [".ts"],
  transform: {
    "\\.ts$": [
      "ts-jest",
      { useESM: true, tsconfig: { module: "ESNext", moduleResolution: "Bundler", esModuleInterop: true } },
    ],
  },
  // End-to-end tests mostly wait for Pi, so two workers suit even two cores.
  maxWorkers: 2,
  testTimeout: 180_000,
};
