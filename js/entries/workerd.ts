import { useModule } from "../core/instance.js";
import module from "./toolsift.wasm";

useModule(module);

export * from "../index.js";
