"""The collator pads and masks with its own tokenizer, and the trainer's is only saved."""

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, DataCollatorForLanguageModeling, PreTrainedTokenizerFast, Trainer, TrainingArguments

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
masker = PreTrainedTokenizerFast(tokenizer_object=tokenizer.backend_tokenizer, pad_token="!", mask_token="_")
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
rows = Dataset.from_dict({"input_ids": [[5, 6, 7], [8, 9]]})
collator = DataCollatorForLanguageModeling(masker, mlm_probability=0.9)
args = TrainingArguments("out", max_steps=1, save_strategy="no")
trainer = Trainer(model=model, args=args, train_dataset=rows, data_collator=collator, processing_class=tokenizer)
trainer.train()
