// The tavern's record. A bar is a chord and then the tune, as NOTE:STEPS (one step if unsaid;
// "-" rests). `form` is the order of the parts; a piece closes on its `last` bar.
// The accompaniment is [step, strings, steps held, force], repeated in every bar. Its strings
// are places in the chord: 0 the root in the bass, 1 the other bass, 2 to 4 the upper voices.

export const CHORDS = {
  A7: "A2 E3 G3 A3 C#4",
  Am: "A2 E3 A3 C4 E4",
  B7: "B2 F#2 D#3 A3 B3",
  Bb: "Bb2 F2 F3 Bb3 D4",
  Bm: "B2 F#2 F#3 B3 D4",
  C: "C3 G2 E3 G3 C4",
  C7: "C3 G2 E3 Bb3 C4",
  D: "D3 A2 F#3 A3 D4",
  D7: "D3 A2 F#3 A3 C4",
  Dm: "D3 A2 F3 A3 D4",
  E7: "E2 B2 G#3 B3 D4",
  Em: "E2 B2 G3 B3 E4",
  F: "F2 C3 F3 A3 C4",
  G: "G2 D3 G3 B3 D4",
  G7: "G2 D3 F3 B3 D4",
  Gm: "G2 D3 G3 Bb3 D4",
};

export const PIECES = [
  {
    title: "Milonga del farol",
    steps: 8,
    stepSeconds: 0.225,
    // The bass walks three, three, two.
    accompaniment: [
      [0, "0", 5, 0.6], [1, "2", 3, 0.24], [2, "3", 3, 0.27], [3, "1", 3, 0.5],
      [4, "2", 3, 0.24], [5, "3", 2, 0.27], [6, "0", 2, 0.45], [7, "3", 1, 0.22],
    ],
    form: "iAABAiBA",
    parts: {
      i: "Em -:8 | B7 -:8 | B7 -:8 | Em -:8",
      A: `Em B4:3 G4 F#4 G4 E4:2 | B7 F#4:6 -:2 | B7 A4:3 F#4 E4 F#4 C5:2 | Em B4:6 -:2 |
          E7 D5:3 B4 G#4 B4 E5:2 | Am C5:3 B4 A4:2 E4:2 | B7 F#4 G4 A4 B4:3 D#4:2 | Em E4:8`,
      B: `Am - A4 C5 E5:3 D5 C5 | D7 D5:3 A4:3 C5:2 | G - G4 B4 D5:3 C5 B4 | C C5:3 G4:3 E4:2 |
          Am - E4 A4 C5:3 B4 A4 | Em B4:3 G4:3 E5:2 | B7 D#5:3 C5 B4:2 A4:2 | B7 F#4:6 -:2`,
    },
    last: "Em E5:8",
  },
  {
    title: "Vals de la última copa",
    steps: 6,
    stepSeconds: 0.2,
    accompaniment: [[0, "0", 5, 0.6], [2, "234", 1.2, 0.2], [4, "234", 1.2, 0.17]],
    form: "iAABBAB",
    parts: {
      i: "Am -:6 | Dm -:6 | E7 -:6 | E7 -:6",
      A: `Am - E4 A4 B4 C5 B4 | Am A4:4 E5:2 | Am E5 D5 C5 B4 C5 A4 | E7 B4:6 |
          E7 - E4 G#4 A4 B4 C5 | E7 D5:4 F5:2 | E7 E5:3 D5 C5 B4 | Am C5:6 |
          A7 - A4 C#5 D5 E5 F5 | A7 G5:3 F5 E5:2 | Dm F5:2 D5:2 A4:2 | Dm F4:4 D5:2 |
          Am C5:3 B4 A4 E4 | E7 G#4:2 B4:2 E5:2 | Am A4:6 | Am -:6`,
      B: `G7 G4:2 B4:2 D5:2 | G7 F5:3 E5 D5:2 | C E5:3 C5 G4:2 | C E4:4 G4:2 |
          F A4:2 C5:2 F5:2 | Dm F5 E5 D5 C5 D5 A4 | E7 B4:3 C5 D5:2 | E7 G#4:6 |
          F A4 C5 F5:2 E5 F5 | G7 D5:4 B4:2 | C G4 C5 E5:2 D5 E5 | F C5:4 A4:2 |
          Dm F4 A4 D5:2 C5 D5 | E7 B4:2 E4:2 G#4:2 | Am A4:6 | E7 -:6`,
    },
    last: "Am A4:6",
  },
  {
    title: "Zamba del cuervo viejo",
    steps: 6,
    stepSeconds: 0.31,
    accompaniment: [
      [0, "0", 3, 0.5], [0, "234", 1.4, 0.15], [1.5, "34", 0.5, 0.14], [2, "1", 2, 0.45],
      [3, "234", 2, 0.2], [4, "0", 2, 0.5],
    ],
    form: "iAABiAB",
    parts: {
      i: "G -:6 | D -:6 | A7 -:6 | D -:6",
      A: `D - F#4 A4 D5:1.5 C#5:.5 B4 | D A4:2 F#4:4 | A7 - G4 A4 C#5:1.5 B4:.5 A4 | A7 G4:2 E4:4 |
          G - G4 B4 E5:1.5 D5:.5 B4 | D D5:2 A4:4 | A7 - B4 A4 G4:1.5 F#4:.5 E4 | D F#4:6 |
          Em - E4 G4 B4:2 A4:.5 G4:.5 | Bm F#4:2 D5:4 | A7 - E5 C#5 A4:1.5 B4:.5 C#5 | D D5:6`,
      B: `D7 - A4 D5 F#5:2 E5 | G D5:2 B4:4 | A7 - A4 C#5 E5:1.5 F#5:.5 G5 | D F#5:2 D5:4 |
          B7 - F#5 D#5 B4:2 A4 | Em G4:2 E5:4 | A7 - C#5 B4 A4:1.5 G4:.5 E4 | D F#4:6 |
          G - B4 D5 G5:2 E5 | D F#5:2 A4:4 | A7 - G4 A4 E5:1.5 D5:.5 C#5 | D D5:6`,
    },
    last: "D D5:6",
  },
  {
    title: "Chacarera del cinco de oros",
    steps: 6,
    stepSeconds: 0.175,
    // Two beats on top against three in the bass, which leaves the first one empty.
    accompaniment: [
      [0, "234", 1.6, 0.2], [2, "1", 2, 0.5], [3, "234", 0.7, 0.24], [4, "0", 2.5, 0.62],
      [5, "34", 0.8, 0.13],
    ],
    form: "iAiABAiAiABA",
    parts: {
      i: `Dm -:6 | A7 - E4 G4 A4 G4 E4 | Dm F4:2 D4:4 | A7 - E4 G4 Bb4 A4 G4 | Dm F4:2 A4:4 |
          Dm -:6`,
      A: `Dm - A4 A4 D5:2 E5 | Gm D5:2 Bb4:4 | C7 - G4 Bb4 E5:2 D5 | F C5:2 A4:4 |
          Bb - F5 F5 D5:2 Bb4 | Dm A4:2 D5:2 F5:2 | A7 E5 C#5 A4 G4:2 E4 | Dm F4:2 D4:4`,
      B: `C7 - C5 E5 G5:2 E5 | F F5:2 C5:2 A4:2 | C7 Bb4 C5 D5 E5:2 G5 | F F5:6 |
          Gm - G5 F5 D5:2 Bb4 | Dm F5:2 D5:2 A4:2 | A7 G4 A4 Bb4 A4:2 C#5 | Dm D5:6`,
    },
    last: "Dm D5:6",
  },
  {
    title: "Habanera del río quieto",
    steps: 8,
    stepSeconds: 0.24,
    accompaniment: [[0, "0", 6, 0.6], [3, "1", 1, 0.38], [4, "234", 2, 0.2], [6, "1", 2, 0.42]],
    form: "iAABABA",
    parts: {
      i: "G -:8 | D7 -:8",
      A: `G -:2 B4 C5 D5:2 G4:2 | Em B4:3 A4 G4:4 | Am -:2 A4 B4 C5:2 E5:2 | D7 D5:3 C5 A4:4 |
          G -:2 B4 D5 G5:2 F#5:2 | C E5:3 C5 G4:2 E5:2 | D7 D5:3 A4 C5:2 F#4:2 | G G4:8`,
      B: `B7 F#4:3 A4 B4:2 D#5:2 | Em E5:3 B4 G4:4 | A7 E4:3 G4 A4:2 C#5:2 | D D5:3 A4 F#4:4 |
          G7 G4 A4 B4 D5 F5:4 | C E5:3 D5 C5:2 G4:2 | Am A4:3 B4 C5:2 E4:2 | D7 F#4:4 A4:4`,
    },
    last: "G G4:8",
  },
];
