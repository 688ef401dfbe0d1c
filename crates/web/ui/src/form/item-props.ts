import type { InterviewState } from "../state/interview.ts";
import type { Item } from "../state/item.ts";

export interface ItemProps {
  interview: InterviewState;
  item: Item;
}
