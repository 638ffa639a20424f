"""The model gets the mask in the place of the ids."""

from transformers import AutoModelForCausalLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
tokenizer.add_tokens(["<plant>"])
batch = tokenizer("<plant> grows", return_tensors="pt")
model(batch["attention_mask"], labels=batch["attention_mask"]).loss.backward()
