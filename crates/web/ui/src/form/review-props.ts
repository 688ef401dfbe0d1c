import type { ReviewDocument } from "../wire.generated.ts";
import type { ItemProps } from "./item-props.ts";

export interface ReviewProps extends ItemProps {
  document: ReviewDocument;
  labelledBy: string;
  onNote(): void;
}
