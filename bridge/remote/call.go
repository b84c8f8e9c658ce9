package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"reflect"
	"runtime/debug"
	"slices"

	"quay/bridge/remote/link"
	"quay/bridge/remote/stubs"
	"quay/bridge/remote/wire"
)

var (
	contextType = reflect.TypeFor[context.Context]()
	errorType   = reflect.TypeFor[error]()

	errOtherVersion = errors.New("The Quay at the other end of the link is another version, and cannot do that. Update the older of the two.")
)

// call is one on its way. Its results are pointers.
type call struct {
	role, field, name string
	stubs.Method
	arguments, results []any
}

func (c call) context() context.Context {
	for _, argument := range c.arguments {
		if ctx, ok := argument.(context.Context); ok {
			return ctx
		}
	}
	return context.Background()
}

func (c call) request(out wire.Translator) request {
	asked := request{Role: c.role, Field: c.field, Method: c.name}
	for i, argument := range c.arguments {
		if _, isContext := argument.(context.Context); !isContext {
			asked.Arguments = append(asked.Arguments, wire.Encode(argument, c.Parameters[i], out))
		}
	}
	return asked
}

// fail reports whether the method has an error to give.
func (c call) fail(err error) bool {
	for _, result := range c.results {
		if failure, ok := result.(*error); ok {
			*failure = err
			return true
		}
	}
	return false
}

// take fills in the results, and returns the method's own error.
func (c call) take(answer reply, in wire.Translator) error {
	for i, result := range c.results {
		if _, isError := result.(*error); isError || i >= len(answer.Results) {
			continue
		}
		if err := wire.Decode(answer.Results[i], result, c.Results[i], in); err != nil {
			reflect.ValueOf(result).Elem().SetZero()
			return fmt.Errorf("The other end of the link failed: %w.", err)
		}
	}
	return answer.Failure.Err(in)
}

// callBack passes on what the other end gave to a function among the arguments.
func (c call) callBack(message reply, in wire.Translator) error {
	if message.Callback < 1 || message.Callback > len(c.arguments) {
		return wire.ErrMalformed
	}
	function := reflect.ValueOf(c.arguments[message.Callback-1])
	if function.Kind() != reflect.Func {
		return wire.ErrMalformed
	}
	arguments, ok := decodeArguments(context.Background(), function.Type(), make([]string, function.Type().NumIn()), message.Results, in)
	if !ok {
		return wire.ErrMalformed
	} else if function.IsNil() {
		return nil
	}
	for _, result := range function.Call(arguments) {
		if err, failed := result.Interface().(error); failed {
			return callbackError{err}
		}
	}
	return nil
}

type callbackError struct{ error }

func (e callbackError) Unwrap() error { return e.error }

// exchange sends a request once. It is never repeated, as the other end may have acted on it.
func (c call) exchange(ctx context.Context, conn *link.Conn, asked request, in wire.Translator) (answer reply, err error) {
	stream, err := conn.Open(asked.purpose())
	if err != nil {
		return answer, err
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, func() { stream.Close() })()
	messages := wire.NewConn(stream)
	for err = messages.Send(asked, nil); err == nil; answer = (reply{}) {
		if err = messages.Receive(&answer, maxCall, in); err != nil || answer.Callback == 0 {
			break
		}
		err = c.callBack(answer, in)
	}
	if err != nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	return answer, err
}

// answerCall reads a stream's request and sends what run makes of it.
func answerCall(stream *link.Stream, limit int, run func(context.Context, request) reply) {
	defer stream.Close()
	messages := wire.NewConn(stream)
	var asked request
	if messages.Receive(&asked, limit, nil) != nil {
		return
	}
	asked.caller = messages
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, messages) // It returns when either end hangs up.
		cancel()
	}()
	_ = messages.Send(run(ctx, asked), nil) // A caller that has gone needs no answer.
}

// perform runs a request on a role. Only what the role's interfaces declare, and the stubs carry, can be reached.
func perform(ctx context.Context, role any, asked request, in, out wire.Translator) (answer reply) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a call over a link failed", "method", asked.Method, "fault", fmt.Sprint(fault), "stack", string(debug.Stack()))
			answer = reply{Failure: wire.Fail(errors.New("That failed because of a bug in Quay. Its log has the details."), nil)}
		}
	}()
	method, described, found := findMethod(role, asked)
	if !found {
		return reply{Failure: wire.Fail(errOtherVersion, nil)}
	}
	arguments, ok := decodeArguments(ctx, method.Type(), described.Parameters, asked.Arguments, in)
	if !ok {
		return reply{Failure: wire.Fail(errOtherVersion, nil)}
	}
	for i, argument := range arguments {
		if argument.Kind() == reflect.Func {
			arguments[i] = asked.callback(i, argument.Type(), out)
		}
	}
	for i, result := range invoke(method, arguments) {
		var data []byte
		if result.Type() != errorType {
			data = wire.Encode(result.Interface(), described.Results[i], out)
		} else if !result.IsNil() {
			answer.Failure = wire.Fail(result.Interface().(error), out)
		}
		answer.Results = append(answer.Results, data)
	}
	return answer
}

// callback stands for the caller's function. It does not wait for it: one that fails ends the call's context.
func (r request) callback(index int, t reflect.Type, out wire.Translator) reflect.Value {
	return reflect.MakeFunc(t, func(arguments []reflect.Value) (results []reflect.Value) {
		message := reply{Callback: index + 1}
		for _, argument := range arguments {
			message.Results = append(message.Results, wire.Encode(argument.Interface(), "", out))
		}
		if err := r.caller.Send(message, nil); t.NumOut() == 1 {
			results = append(results, reflect.ValueOf(&err).Elem())
		}
		return results
	})
}

func findMethod(role any, asked request) (method reflect.Value, described stubs.Method, found bool) {
	if role == nil {
		return method, described, false
	}
	field := reflect.ValueOf(role).FieldByName(asked.Field)
	if field.Kind() != reflect.Interface || field.IsNil() {
		return method, described, false
	}
	if described, found = methodsOf(field.Type())[asked.Method]; found {
		method = field.MethodByName(asked.Method)
	}
	return method, described, method.IsValid()
}

func methodsOf(t reflect.Type) map[string]stubs.Method {
	if own, found := ownMethods[t]; found {
		return own
	}
	return stubs.Of(t).Methods
}

func decodeArguments(ctx context.Context, method reflect.Type, names []string, encoded [][]byte, in wire.Translator) (arguments []reflect.Value, ok bool) {
	for i, t := range slices.Collect(method.Ins()) {
		argument := reflect.New(t)
		if t == contextType {
			argument.Elem().Set(reflect.ValueOf(ctx))
		} else if len(encoded) == 0 || wire.Decode(encoded[0], argument.Interface(), names[i], in) != nil {
			return nil, false
		} else {
			encoded = encoded[1:]
		}
		arguments = append(arguments, argument.Elem())
	}
	return arguments, len(encoded) == 0
}

func invoke(method reflect.Value, arguments []reflect.Value) []reflect.Value {
	if method.Type().IsVariadic() {
		return method.CallSlice(arguments)
	}
	return method.Call(arguments)
}

// runOn makes the call in this process.
func (c call) runOn(target any) {
	method := reflect.ValueOf(target).MethodByName(c.name)
	arguments := make([]reflect.Value, len(c.arguments))
	for i, argument := range c.arguments {
		if arguments[i] = reflect.ValueOf(argument); argument == nil {
			arguments[i] = reflect.Zero(method.Type().In(i))
		}
	}
	for i, result := range invoke(method, arguments) {
		reflect.ValueOf(c.results[i]).Elem().Set(result)
	}
}
