// Only a device's page loads this. It shares nothing with the form's own script.

import { avoidOnScreenKeyboard } from "./on-screen-keyboard.ts";
import "../styles/device.css";

avoidOnScreenKeyboard();
// Without the worker, only the page that says that the computer is away is missing.
navigator.serviceWorker?.register("/worker.js").catch(() => {});
