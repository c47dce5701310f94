// Bundled in place of the SDK's `_shims` for Node, which bring two copies of a schema validator. The proxy needs none:
// the servers validate arguments, and the host validates results.

export { default as process } from "node:process";

export const CORS_IS_POSSIBLE = false;

export class DefaultJsonSchemaValidator {
  getValidator(): (data: unknown) => { valid: true; data: unknown } {
    return (data) => ({ valid: true, data });
  }
}
