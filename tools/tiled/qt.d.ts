// What Tiled gives a script, and its own type definitions leave out.
declare const __filename: string;
declare namespace Qt {
  function callLater(action: () => void): void;
}
