import { unescape } from "node:querystring";
import {
  CREDENTIAL_NAME,
  credentialsIn,
  HINTING_NAME,
  isKeyLike,
  looksRandom,
  PLAIN_WORD,
} from "../masking/credentials";
import { inAnyEncoding } from "../masking/encodings";
import type { Endpoint } from "./endpoint-types";

export interface Secret {
  /** The variable, header or option that held the value. */
  name: string;
  value: string;
  pattern: RegExp;
  /** False if the value may be an ordinary setting, such as the name of a toolset. */
  isCredential: boolean;
}

const NUMBER = /^[\d.]{1,11}$/;
const WORDS = /^[a-z_,. -]*$/i;
/** Shorter values are flags and port numbers, and would match ordinary text. */
const SHORTEST = 6;
/** A long value is looked for line by line, and in pieces that a regular expression can hold. */
const PIECES = /.{1,128}/gu;
/** The options of one letter that usually give a key, a token, a password or a secret. */
const KEY_OPTIONS = ["-k", "-K", "-t", "-p", "-s"];
const PEM_BOUNDARY = /^-----(BEGIN|END) [A-Z ]+-----$/;

/** The values that must not be written anywhere: what the server was given, and what it may have inherited. */
export class Secrets {
  private readonly byValue = new Map<string, Secret>();

  get all(): Secret[] {
    return [...this.byValue.values()];
  }

  addCredential(name: string, value: string): void {
    this.add(name, value, !PLAIN_WORD.test(value));
  }

  /** A value that the user chose for this server. Any such value may be secret, unless it is a word or a number. */
  addConfigured(name: string, value: string): void {
    if (CREDENTIAL_NAME.test(name)) this.addCredential(name, value);
    else if (!PLAIN_WORD.test(value) && !NUMBER.test(value))
      this.add(name, value, looksRandom(value) || (HINTING_NAME.test(name) && !WORDS.test(value)));
    this.addParts(name, value);
    for (const word of value.split(/[\s,;:="]+/).filter(looksRandom)) this.addCredential(name, word);
  }

  addEndpoint(endpoint: Endpoint): void {
    for (const [name, value = ""] of Object.entries(process.env)) this.addIfNamedSecret(name, value);
    if (endpoint.transport === "stdio") {
      for (const [name, value] of Object.entries(endpoint.env)) this.addConfigured(name, value);
      for (const [index, argument] of endpoint.args.entries()) this.addArgument(argument, endpoint.args[index - 1]);
      return;
    }
    for (const [name, value] of Object.entries(endpoint.headers)) this.addConfigured(name, value);
    this.addParts("the URL", endpoint.url);
    if (!URL.canParse(endpoint.url)) return;
    const { searchParams, pathname } = new URL(endpoint.url);
    for (const [name, value] of searchParams) this.addConfigured(name, value);
    for (const segment of pathname.split("/").filter(looksRandom)) this.addCredential("the URL", segment);
  }

  /** A key may follow an option of one letter, or none at all, so an argument is also judged by its look. */
  private addArgument(argument: string, previous = ""): void {
    const [, joined, value = argument] = /^(--[\w-]+(?==)|-[a-z])=?(.+)$/is.exec(argument) ?? [];
    const name = joined ?? (/^--?[\w-]+$/.test(previous) ? previous : "an argument");
    this.addIfNamedSecret(name, value);
    this.addParts(name, argument);
    if (KEY_OPTIONS.includes(name) || (isKeyLike(value) && !value.includes("/"))) this.addConfigured(name, value);
  }

  private addIfNamedSecret(name: string, value: string): void {
    if (CREDENTIAL_NAME.test(name) || HINTING_NAME.test(name)) this.addConfigured(name, value);
    else this.addParts(name, value);
  }

  /** Adds the credential inside a value, such as the token in `Bearer TOKEN`, since a server may repeat it alone. */
  private addParts(name: string, value: string): void {
    const [, scheme, token] = /\b(bearer|basic|token) +([^\s"]+)(?="|$)/i.exec(value) ?? [];
    const login = scheme?.toLowerCase() === "basic" ? Buffer.from(token ?? "", "base64").toString() : "";
    const password = /:\/\/[^/:]*:([^/]+)@/.exec(value)?.[1];
    const pairs = Array.from(value.matchAll(/(?<![\w-])([\w-]+)"?(?:=|:[ "]+)([^\s;&,"]+)/g)).flatMap(
      ([, key = "", part]) => (CREDENTIAL_NAME.test(key) || /cookie/i.test(name) ? [part] : []),
    );
    const found = credentialsIn(value).map(({ start, end }) => value.slice(start, end));
    for (const part of [token, /:(.+)/.exec(login)?.[1], password, ...pairs, ...found])
      if (part) for (const form of [part, unescape(part)]) this.addCredential(name, form);
  }

  private add(name: string, whole: string, isCredential: boolean): void {
    for (const piece of whole.match(PIECES) ?? []) {
      const value = piece.trim();
      if (value.length >= SHORTEST && !PEM_BOUNDARY.test(value) && !this.byValue.get(value)?.isCredential)
        this.byValue.set(value, { name, value, pattern: inAnyEncoding(value), isCredential });
    }
  }
}
