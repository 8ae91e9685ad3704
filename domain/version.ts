/** The version in package.json. A test holds the two together. */
export const version = "0.3.0";
