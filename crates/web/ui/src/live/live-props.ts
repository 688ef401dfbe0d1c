import type { InterviewState } from "../state/interview.ts";
import type { LiveNavigator } from "../state/live-navigator.ts";

export interface LiveProps {
  interview: InterviewState;
  liveNavigator: LiveNavigator;
}
