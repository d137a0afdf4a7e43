// House rules. A position or a match carries only those that are not as usual, as `house`.
const USUAL_EMPTIES = 3;

export const emptiesAllowed = ({ house }) => house?.forfeit_empties ?? USUAL_EMPTIES;

/** The action that a seat may not take now, or null. */
export const barredFor = ({ house, last }, seat = 0) => (house?.no_repeat === false ? null : last[seat]);

export const houseInWords = (t, house = {}) =>
  Object.entries(house).map(([name, value]) => t(`house.says.${name}`, { count: Number(value) })).join(" ");
