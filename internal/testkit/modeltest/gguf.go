package modeltest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

// The model has one layer, of this width.
const width = 64

// The dimensions that mean something.
const (
	// isPrompt is set in every token that the model does not write, isSign in the sign too, and isWritten in the rest.
	isPrompt = iota
	isSign
	isWritten
	// sawSign is what attention, which is even over all tokens, makes of isSign.
	sawSign
)

// ChatTemplate gives tools and calls as Qwen's and Hermes' models take them.
const ChatTemplate = `{%- if tools %}<|im_start|>system
<tools>{% for tool in tools %}{{ tool | tojson }}{% endfor %}</tools><|im_end|>
{% endif %}{%- for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or '' }}{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{%- endfor %}<|im_end|>
{% endfor %}{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}`

// GGUF returns a model for llama.cpp and Ollama whose weights are set by rule. It
// makes one call until the words of sign are in its prompt, and then gives the answer.
// Each of these is a single token, and any other text is read byte by byte.
func GGUF(call Call, sign, answer string) []byte {
	const normal, unknown, control, userDefined, oneByte = 1, 2, 3, 4, 6
	tokens := []string{
		"<unk>", "<|im_start|>", "<|im_end|>", sign, answer,
		fmt.Sprintf("<tool_call>\n{\"name\": %q, \"arguments\": %s}\n</tool_call>", call.Name, call.Arguments), "▁",
	}
	kinds := []int32{unknown, control, control, userDefined, userDefined, userDefined, normal}
	const end, signToken, answerToken, callToken = 2, 3, 4, 5
	for b := range 256 {
		tokens, kinds = append(tokens, fmt.Sprintf("<0x%02X>", b)), append(kinds, oneByte)
	}
	in, out := make([]float32, len(tokens)*width), make([]float32, len(tokens)*width)
	for token := range tokens {
		if token == answerToken || token == callToken {
			in[token*width+isWritten] = 1
		} else {
			in[token*width+isPrompt] = 1
		}
	}
	in[signToken*width+isSign] = 1
	out[callToken*width+isPrompt], out[answerToken*width+sawSign], out[end*width+isWritten] = 10, 10, 1e5
	zeros, ones := make([]float32, width*width), slices.Repeat([]float32{1}, width)
	value, output := slices.Clone(zeros), slices.Clone(zeros)
	value[sawSign*width+isSign], output[sawSign*width+sawSign] = 100, 1000

	var f ggufFile
	f.text("general.architecture", "llama")
	f.text("tokenizer.ggml.model", "llama")
	f.text("tokenizer.chat_template", ChatTemplate)
	f.number("general.file_type", 0)
	for name, n := range map[string]uint32{"context_length": 1 << 17, "embedding_length": width, "feed_forward_length": width, "block_count": 1, "attention.head_count": 1, "attention.head_count_kv": 1} {
		f.number("llama."+name, n)
	}
	f.number("tokenizer.ggml.bos_token_id", 1)
	f.number("tokenizer.ggml.eos_token_id", end)
	put(f.key("llama.attention.layer_norm_rms_epsilon", ggufFloat), float32(1e-5))
	put(f.list("tokenizer.ggml.token_type", ggufInt, len(kinds)), kinds)
	put(f.list("tokenizer.ggml.scores", ggufFloat, len(tokens)), make([]float32, len(tokens)))
	list := f.list("tokenizer.ggml.tokens", ggufText, len(tokens))
	for _, token := range tokens {
		putText(list, token)
	}
	for name, weights := range map[string][]float32{
		"token_embd": in, "output": out, "output_norm": ones, "blk.0.attn_norm": ones, "blk.0.ffn_norm": ones, "blk.0.attn_v": value, "blk.0.attn_output": output,
		"blk.0.attn_q": zeros, "blk.0.attn_k": zeros, "blk.0.ffn_gate": zeros, "blk.0.ffn_up": zeros, "blk.0.ffn_down": zeros,
	} {
		f.tensor(name+".weight", weights)
	}
	return f.bytes()
}

// The types of GGUF's values.
const ggufUint, ggufInt, ggufFloat, ggufText, ggufList uint32 = 4, 5, 6, 8, 9

type ggufFile struct {
	keys, tensors       uint64
	values, index, data bytes.Buffer
}

func put[T uint32 | uint64 | float32 | []int32 | []uint64 | []float32](to *bytes.Buffer, value T) {
	_ = binary.Write(to, binary.LittleEndian, value) // a buffer takes all of these
}

func putText(to *bytes.Buffer, text string) {
	put(to, uint64(len(text)))
	to.WriteString(text)
}

func (f *ggufFile) key(name string, kind uint32) *bytes.Buffer {
	f.keys++
	putText(&f.values, name)
	put(&f.values, kind)
	return &f.values
}

func (f *ggufFile) text(name, text string)       { putText(f.key(name, ggufText), text) }
func (f *ggufFile) number(name string, n uint32) { put(f.key(name, ggufUint), n) }

func (f *ggufFile) list(name string, kind uint32, length int) *bytes.Buffer {
	put(f.key(name, ggufList), kind)
	put(&f.values, uint64(length))
	return &f.values
}

func (f *ggufFile) tensor(name string, weights []float32) {
	shape := []uint64{width, uint64(len(weights) / width)}
	if len(weights) == width {
		shape = shape[:1]
	}
	f.tensors++
	putText(&f.index, name)
	put(&f.index, uint32(len(shape)))
	put(&f.index, shape)
	put(&f.index, uint32(0)) // 32-bit floats
	put(&f.index, uint64(f.data.Len()))
	put(&f.data, weights)
}

func (f *ggufFile) bytes() []byte {
	const version, alignment = 3, 32
	file := bytes.NewBufferString("GGUF")
	put(file, uint32(version))
	put(file, []uint64{f.tensors, f.keys})
	head := slices.Concat(file.Bytes(), f.values.Bytes(), f.index.Bytes())
	return slices.Concat(head, make([]byte, -len(head)&(alignment-1)), f.data.Bytes())
}
