import type { Bind, ServiceIdentifier } from "inversify";

type Tokens<Arguments> = { [Index in keyof Arguments]: ServiceIdentifier<Arguments[Index]> };

/** Binds a class, which is its own token, to one instance built from these tokens. No decorators are needed. */
export function service<Service, Arguments extends unknown[]>(
  bind: Bind,
  type: new (...parts: Arguments) => Service,
  tokens: NoInfer<Tokens<Arguments>>,
): void {
  bind<Service>(type as ServiceIdentifier<Service>)
    .toDynamicValue((context) => new type(...(tokens.map((token) => context.get(token)) as Arguments)))
    .inSingletonScope();
}
