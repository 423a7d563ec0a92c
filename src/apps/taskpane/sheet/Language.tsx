// What a network with a vocabulary writes, and its embeddings.
import { type ReactElement, useEffect, useRef, useState } from "react";
import { type Generated, generateText, sampleOf, tokenNoun } from "../../../actions/language";
import type { Overview, SheetWords } from "../../../actions/overview";
import { shown } from "../../../core/number-display";
import { EmbeddingChart } from "../charts/EmbeddingChart";
import { ActionButton } from "../components/ActionButton";
import { TextField, useForm } from "../components/fields";
import { Columns, Hint, Paragraph, Section, SmallTable, Stack } from "../components/layout";
import { Message } from "../components/Message";
import { optionalNumber, optionalSeed } from "../form-values";
import { usePane } from "../pane";

const MOST_SAMPLES = 6;
/** Sampling waits this many times as long as it last took, so that a large model leaves the pane responsive. */
const REST = 3;

interface Sample {
  iteration: number;
  sentence: string;
}

/** Training changes most at first, so it is the later samples that give way to a new one. */
function withSample(samples: readonly Sample[], sample: Sample): Sample[] {
  const earlier = samples.filter(({ iteration }) => iteration < sample.iteration);
  return [...(earlier.length < MOST_SAMPLES ? earlier : earlier.toSpliced(-2, 1)), sample];
}

/** A sample from each stage of training that the pane has seen. */
function useSamples({ layers, iteration, design }: Overview, { vocabulary }: SheetWords): Sample[] {
  const [samples, setSamples] = useState<Sample[]>([]);
  const due = useRef(0);
  useEffect(() => {
    if (!layers || iteration === undefined) return;
    const timer = setTimeout(() => {
      const start = performance.now();
      const sentence = sampleOf({ vocabulary, layers, steps: design.inputs });
      due.current = performance.now() + REST * (performance.now() - start);
      setSamples((before) => withSample(before, { iteration, sentence }));
    }, due.current - performance.now());
    return () => clearTimeout(timer);
  }, [layers, iteration, vocabulary, design.inputs]);
  return samples;
}

function Generator({ sheetId, words }: { sheetId: string; words: SheetWords }): ReactElement {
  const { workbook } = usePane();
  // The fields start again from the sheet's cells whenever those change.
  const first = { prompt: words.prompt, temperature: words.temperature, seed: "" };
  const { values, bind } = useForm(first, JSON.stringify(first));
  const [generated, setGenerated] = useState<Generated>();
  const generating = async (): Promise<void> => {
    const temperature = optionalNumber("The temperature", values.temperature) ?? 1;
    const seed = optionalSeed(values.seed) ?? 1;
    setGenerated(await generateText(workbook, sheetId, { prompt: values.prompt, temperature, seed }));
  };
  const { unit } = words.vocabulary;
  return (
    <Section title="Try it">
      <TextField label="Prompt" {...bind("prompt")} />
      <Columns>
        <TextField label="Temperature" placeholder="1" {...bind("temperature")} />
        <TextField label="Seed" placeholder="1" {...bind("seed")} />
      </Columns>
      <ActionButton sheetId={sheetId} doing="Writing…" action={generating}>
        Generate
      </ActionButton>
      {generated && (
        <>
          {generated.unknown.length > 0 && (
            <Message intent="warning">
              {`Unknown ${tokenNoun(unit)}, read as a blank: ${generated.unknown.map((token) => `“${token}”`).join(" ")}.`}
            </Message>
          )}
          {generated.lastRead && <Hint>{`It reads only the last ${generated.lastRead} ${unit}.`}</Hint>}
          <SmallTable
            label="Generated sentences"
            head={[`Written at iteration ${generated.iteration.toLocaleString("en")}`]}
            rows={generated.sentences.map((sentence) => [sentence])}
          />
        </>
      )}
    </Section>
  );
}

/** `now` follows a run as it goes. */
export function Language({ now, words }: { now: Overview; words: SheetWords }): ReactElement {
  const samples = useSamples(now, words);
  const heldOutLoss = now.history?.at(-1)?.heldOutLoss;
  const embeddings = now.layers?.[0].weights;
  return (
    <Stack>
      {heldOutLoss !== undefined && words.bigramLoss !== undefined && (
        <Paragraph>
          Held-out loss <b>{shown(heldOutLoss, 3)}</b>, and by bigram count <b>{shown(words.bigramLoss, 3)}</b>
        </Paragraph>
      )}
      <SmallTable
        label="Samples"
        head={["What it writes", "Iteration"]}
        rows={samples.map(({ iteration, sentence }) => [sentence || "(nothing)", iteration.toLocaleString("en")])}
      />
      <Generator sheetId={now.sheetId} words={words} />
      {embeddings && <EmbeddingChart tokens={words.vocabulary.tokens} embeddings={embeddings} />}
    </Stack>
  );
}
