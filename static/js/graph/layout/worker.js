import { layOut } from "./index.js";

self.onmessage = ({ data }) => self.postMessage(layOut(data));
