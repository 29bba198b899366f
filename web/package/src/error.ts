/** Why something could not be done. The message names the cause and, where there is one, the remedy. */
export class CaromError extends Error {
  override name = "CaromError";

  constructor(
    message: string,
    /** Such as `"scenario"`, `"refused"`, `"endless"` or `"recording"`. */
    readonly kind = "refused",
    /** The line at fault in a scenario's text, counted from 1. */
    readonly line?: number,
  ) {
    super(message);
  }
}
