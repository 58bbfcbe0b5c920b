import { asGitHub } from "./github";
import { asJson } from "./json";
import { asSarif } from "./sarif";
import { asText } from "./text";

export const CHECK_FORMATS = { text: asText, json: asJson, sarif: asSarif, github: asGitHub };
