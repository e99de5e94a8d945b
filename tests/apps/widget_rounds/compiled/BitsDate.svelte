<script>
  import { DateField } from "bits-ui";
  let { value = $bindable() } = $props();
</script>

<DateField.Root bind:value>
  <DateField.Label>Date</DateField.Label>
  <DateField.Input>
    {#snippet children({ segments })}
      {#each segments as { part, value }}<DateField.Segment {part}>{value}</DateField.Segment>{/each}
    {/snippet}
  </DateField.Input>
</DateField.Root>
