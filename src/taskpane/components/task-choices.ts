export const TASK_CHOICES = [
  ["binary", "Two classes"],
  ["multiclass", "Many classes"],
  ["regression", "A number"],
] as const;
