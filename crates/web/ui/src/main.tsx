import { render } from "preact";
import { reportActivity } from "./activity.ts";
import { ignoreRepeatedPresses } from "./form/presses.ts";
import { App } from "./shell/app.tsx";
import { start } from "./state/inbox.ts";
import "./styles/themes.css";
import "./styles/shell.css";
import "./styles/form.css";
import "./styles/uploads.css";
import "./styles/content.css";
import "./styles/live.css";
import "./styles/assist.css";
import "./styles/history.css";

ignoreRepeatedPresses();
start();
reportActivity();
render(<App />, document.body.appendChild(document.createElement("div")));
