import { seededRandom } from "../../src/core/random";
import { runToEnd } from "../../src/core/task";
import { valuesOf } from "../../src/data/detect/grid-values";
import { isoText } from "../../src/data/parse/date-serial";
import { jobToTrainFurther, predictTable } from "../../src/model/predict";
import { horizonGrid, seriesInputOf } from "../../src/model/series/horizon";
import { ridge } from "../../src/model/series/ridge";
import { trainModel } from "../../src/model/train";
import { reportCharts } from "../../src/sheets/model/report-charts";
import { day, monthEnd, monthlyMean, monthlyRows, trainOn } from "../support/forecasts";
import { gridOf } from "../support/sheets";

const timesOf = ({ preparation }, horizon) => valuesOf(horizonGrid(preparation, horizon)).slice(1).flat();

test("a ridge regression solves its normal equations", () => {
  const columns = [Float64Array.of(1, 1, 1), Float64Array.of(0, 1, 2)];
  // [6 3; 3 10] w = [9; 13]
  expect(ridge(columns, Float64Array.of(1, 3, 5), 1)).toEqual([expect.closeTo(1, 12), expect.closeTo(1, 12)]);
});

describe("a monthly series", () => {
  const { model, report } = trainOn(monthlyRows());
  const ahead = predictTable(horizonGrid(model.preparation, 24), model, { range: 0.9 });

  test("goes on with its trend and its season, at the ends of months", () => {
    expect(timesOf(model, 24).map((time) => isoText(time))).toEqual(
      Array.from({ length: 24 }, (_, i) => monthEnd(96 + i)),
    );
    for (let i = 0; i < 24; i++) expect(Math.abs(ahead.prediction(i) - monthlyMean(96 + i))).toBeLessThan(25);
    expect(reportCharts(report)[0].series.map(({ name }) => name)).toEqual(["Actual", "Tested forecasts", "Forecast"]);
  });

  test("has ranges that widen, and flags past the 12 steps that were tested", () => {
    const width = (row) => ahead.bounds(row)[1] - ahead.bounds(row)[0];
    for (let i = 1; i < 24; i++) expect(width(i)).toBeGreaterThan(width(i - 1));
    expect([ahead.flags(11), ahead.flags(12)]).toEqual([[], ["Month: past the tested horizon"]]);
  });

  test("gives every day of a month that month's forecast", () => {
    const dates = Array.from({ length: 731 }, (_, i) => new Date(Date.UTC(2023, 0, 1 + i)));
    const { prediction } = predictTable(
      gridOf([["Month"], ...dates.map((date) => [date.toISOString().slice(0, 10)])]),
      model,
    );
    expect(dates.map((_, row) => prediction(row))).toEqual(
      dates.map((date) => ahead.prediction(12 * (date.getUTCFullYear() - 2023) + date.getUTCMonth())),
    );
  });

  test("does not claim to beat a straight line", () => {
    expect(report.verdict.headline).toMatch("a linear model whose trend stops");
  });

  test("has its last month doubted only when that is out of line", () => {
    const rows = monthlyRows();
    const doubts = ({ warnings }) => warnings.filter(({ kind }) => kind === "last value").map(({ message }) => message);
    expect(doubts(report)).toEqual([]);
    expect(doubts(trainOn(rows.with(-1, [monthEnd(95), 700])).report)).toEqual([
      expect.stringMatching(/from 2022-12-31, when "Sales" was out of line: 700 a row, where about 9\d\d was expected/),
    ]);
  });

  test("is trained further from its whole history, and not from the new rows alone", () => {
    const further = (rows) => runToEnd(trainModel(jobToTrainFurther(gridOf(rows), model, 1))).model;
    const longer = monthlyRows(126);
    expect(isoText(timesOf(further(longer), 1)[0])).toBe(monthEnd(126));
    expect(() => further(longer.toSpliced(1, 96))).toThrow("whole history");
  });

  test.each([0, 1.5, 1e6])("refuses a horizon of %s", (horizon) => {
    expect(() => timesOf(model, horizon)).toThrow("whole number from 1 to 400 steps");
  });
});

test("working days in falling order, with holidays, go on to working days", () => {
  const random = seededRandom(2);
  const days = [...Array(200).keys()].filter((i) => i % 7 < 5 && i % 31 !== 9).reverse();
  const { model } = trainOn([["Date", "Calls"], ...days.map((i) => [day(i), 100 + i + 20 * (i % 7) + random()])]);
  expect(timesOf(model, 3).map((time) => isoText(time))).toEqual([200, 203, 204].map(day));
  expect(predictTable(horizonGrid(model.preparation, 3), model).prediction(2)).toBeCloseTo(324.5, -1);
});

test("another column's effect is learned beside the trend, and a horizon then needs that column", () => {
  const random = seededRandom(4);
  const rows = Array.from({ length: 160 }, (_, i) => {
    const offer = random() < 0.3;
    return [day(i), offer ? "on" : "off", 50 + 2 * i + 40 * offer + 4 * random()];
  });
  const { model } = trainOn([["Date", "Offer", "Sold"], ...rows]);
  const { prediction } = predictTable(
    gridOf([
      ["Date", "Offer"],
      [day(175), "off"],
      [day(175), "on"],
    ]),
    model,
  );
  expect([prediction(0), prediction(1)]).toEqual([expect.closeTo(402, -1), expect.closeTo(442, -1)]);
  expect(() => timesOf(model, 3)).toThrow('also needs "Offer"');
});

test("a dated table that its other columns explain better keeps its blend", () => {
  const random = seededRandom(6);
  const rows = Array.from({ length: 120 }, (_, i) => [day(i), 4 * random() - 2]).map(([date, x]) => [date, x, x * x]);
  const { model, report } = trainOn([["Date", "x", "y"], ...rows]);
  expect([seriesInputOf(model.preparation), report.overTime]).toEqual([undefined, null]);
  expect(() => timesOf(model, 3)).toThrow("A horizon is for a forecast");
});

describe("a forecast whose gain five tests cannot prove", () => {
  const verdictOf = (valueAt) =>
    trainOn([["Month", "Sales"], ...Array.from({ length: 96 }, (_, i) => [monthEnd(i), valueAt(i)])]).report.verdict;

  test("is doubted but not condemned, if a shock spoiled one of them", () => {
    const { tone, headline } = verdictOf((i) => monthlyMean(i) - (i >= 63 && i < 69 ? 330 : 0) + ((i * 7) % 11));
    expect([tone, headline]).toEqual(["caution", expect.stringMatching(/in [34] of 5 stretches.*too unevenly/)]);
  });

  test("is condemned if it is of noise", () => {
    const random = seededRandom(8);
    expect(verdictOf(() => 100 * random()).tone).toBe("bad");
  });
});
